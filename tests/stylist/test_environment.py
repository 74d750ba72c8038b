import numpy as np
from threadpoolctl import threadpool_info


def test_matrix_products_keep_to_one_thread():
    np.eye(2) @ np.eye(2)
    pools = [pool for pool in threadpool_info() if pool["internal_api"] == "openblas"]
    assert {pool["num_threads"] for pool in pools} == {1}
