# Writes real regression tables that come with R into the folder named on the command line.
# In each, the inputs come first and y last.
library(MASS)
save_table <- function(name, x, y) {
  path <- file.path(commandArgs(trailingOnly = TRUE)[1], name)
  write.table(na.omit(cbind(data.matrix(x), y)), path, row.names = FALSE, col.names = FALSE)
}
save_lags <- function(name, series, lags, rows = length(series) - lags) {
  lagged <- embed(as.numeric(series), lags + 1)[1:rows, ]
  save_table(name, lagged[, -1], lagged[, 1])
}
save_lags("sunspots", sunspot.year, 12, 209)
save_lags("lynx", log(lynx), 2)
save_lags("huron", LakeHuron, 3)
save_lags("nottingham", nottem, 4)
save_table("ozone", airquality[, 2:4], airquality$Ozone)
save_table("earthquakes", attenu[, c("mag", "dist")], attenu$accel)
save_table("houses", Boston[, c("crim", "nox", "rm", "dis", "tax", "ptratio", "lstat")], Boston$medv)
save_table("chicks", ChickWeight[, c("Time", "Diet")], ChickWeight$weight)
save_table("processors", cpus[, 2:7], log(cpus$perf))
save_table("crabs", crabs[, 4:7], crabs$BD)
save_table("geyser", faithful["eruptions"], faithful$waiting)
save_table("urine", GAGurine["Age"], GAGurine$GAG)
save_table("iris", iris[, 1:3], iris$Petal.Width)
save_table("motorcycle", mcycle["times"], mcycle$accel)
save_table("cars", Cars93[, c("Horsepower", "Weight", "EngineSize")], Cars93$MPG.city)
save_table("nile", data.frame(time(Nile)), as.numeric(Nile))
save_table("depths", quakes[, 1:2], quakes$depth)
save_table("stations", quakes[, 1:4], quakes$stations)
save_table("rock", rock[, 1:3], log(rock$perm))
save_table("fertility", swiss[, -1], swiss$Fertility)
save_table("theophylline", Theoph[, 2:4], Theoph$conc)
save_table("heights", topo[, 1:2], topo$z)
save_table("gas", whiteside[, 1:2], whiteside$Gas)
save_table("muscle", muscle["Conc"], muscle$Length)
