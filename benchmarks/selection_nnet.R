# Fits k = 1…6 with 5 restarts to the table named on the command line (y first, then the inputs).
# Prints the CPU seconds spent fitting, then the least residual sum of squares at each k.
library(nnet)
set.seed(1)
table <- as.matrix(read.table(commandArgs(trailingOnly = TRUE)[1]))
x <- table[, -1, drop = FALSE]
y <- table[, 1]
fit <- function(k) nnet(x, y, size = k, linout = TRUE, maxit = 500, trace = FALSE)$value
invisible(c(fit(1), fit(1), fit(1)))  # R compiles a function on its first calls
seconds <- system.time(rss <- sapply(1:6, function(k) min(replicate(5, fit(k)))))[["user.self"]]
cat(seconds, format(rss, digits = 15))
