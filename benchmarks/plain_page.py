"""The peer: the ensemble page as plain Streamlit would have it. `?networks=0` computes nothing."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

g = st.slider("Gain g", 0.0, 12.0, 4.0, 0.05)
rng = np.random.default_rng(0)
potentials = []
for _ in range(int(st.query_params.get("networks", 10_000)) // 250):
    weights = rng.standard_normal((250, 100, 100), np.float32)
    thresholds = 0.1 * rng.standard_normal((250, 100), np.float32)
    x = rng.random((250, 100), np.float32)
    for _ in range(20):
        u = 0.1 * np.matvec(weights, x) - thresholds
        x = (1 + np.tanh(g * u)) / 2
    potentials.append(u[:, 0])
u = np.concatenate(potentials) if potentials else np.linspace(-1, 1, 100)
x = (1 + np.tanh(g * u)) / 2

for column, values in zip(st.columns(2), (u, x), strict=True):
    counts, edges = np.histogram(values, 40)
    column.plotly_chart(go.Figure(go.Bar(x=edges[:-1], y=counts)))
st.table(pd.DataFrame({"moment": [np.mean(x**k) for k in range(1, 5)]}))
