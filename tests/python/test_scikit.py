import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import core

X, Y = core.draw_sample(core.TEACHERS["three-steps"], 300, sigma=0.2)


@pytest.mark.slow
def test_it_passes_scikit_learns_checks():
    results = check_estimator(core.BICRegressor(), on_fail=None, on_skip=None)
    assert len(results) > 40
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


def test_it_is_the_selection():
    fitted = core.BICRegressor(max_units=4, random_state=5).fit(X, Y)
    choice = core.select_hidden_units(X, Y, min_units=0, max_units=4, seed=5)
    assert fitted.k_hat_ == 3 and (fitted.predict(X) == choice.predict(X)).all()


def test_it_beats_a_line_in_a_cross_validated_pipeline():
    pipeline = make_pipeline(StandardScaler(), core.BICRegressor(max_units=4, random_state=None))
    scores = cross_val_score(pipeline, X, Y, cv=3, error_score="raise")
    assert (scores > cross_val_score(LinearRegression(), X, Y, cv=3)).all()


def test_too_few_rows_for_a_unit_give_the_mean():
    assert core.BICRegressor().fit(X[:5], Y[:5]).predict(X[:1]) == pytest.approx(Y[:5].mean())


def test_a_masked_value_is_never_fitted():
    with pytest.raises(core.InputError, match="missing"):
        core.BICRegressor().fit(X, np.ma.masked_greater(Y, 1))
