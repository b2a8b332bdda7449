"""ECB written out as the paper prints it: dense, float64, full Hessians, no shared code with `ecb`.

It is the oracle for the fast path.
"""

import numpy as np
from scipy.spatial.distance import cdist, pdist
from scipy.special import log_softmax, softmax
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import NearestNeighbors


def lsc_embedding(X, landmarks, g):
    delta = cdist(X, landmarks)
    Z = np.exp(-delta / (2 * delta.mean() ** 2))
    Z[delta > np.sort(delta, axis=1)[:, [4]]] = 0
    Z /= Z.sum(axis=1, keepdims=True)
    U = np.linalg.svd(Z / np.sqrt(np.maximum(Z.sum(axis=0), 1e-12)), full_matrices=False)[0][:, 1 : g + 1]
    return U / np.linalg.norm(U, axis=1, keepdims=True)


def penalty(q_n, q_j, sigma):
    """Eq. 3."""
    return np.exp(-((q_n - q_j) ** 2).sum(axis=-1) / sigma**2)


def initial_labels(Q, Y, labeled, sigma):
    """Eq. 4."""
    cluster = Q.argmax(axis=1)
    p = penalty(Q[:, None], Q[labeled], sigma) * (cluster[:, None] == cluster[labeled])
    total = p.sum(axis=1, keepdims=True)
    y_hat = np.where(total > 0, p @ Y[labeled] / np.where(total > 0, total, 1), 1 / Y.shape[1])
    return np.where(labeled[:, None], Y, y_hat)


def estimated_labels(Q, V, Y, labeled, F, sigma):
    """Eq. 2."""
    gamma = np.where(labeled[:, None], Y, F)
    p = penalty(Q[:, None], Q[V], sigma)
    return np.where(labeled[:, None], Y, (p[:, :, None] * gamma[V]).sum(axis=1) / p.sum(axis=1)[:, None])


def row_weights(Q, labeled, lam):
    return np.where(labeled, 1 / labeled.sum(), lam * Q.max(axis=1) / max(1, (~labeled).sum()))


def loss(Z, T, w):
    """Eq. 1."""
    return -(w[:, None] * T * log_softmax(Z, axis=1)).sum()


def network_hessian(Phi, F, w, alpha):
    c = F.shape[1]
    blocks = [
        [Phi.T @ ((w * F[:, j] * ((j == k) - F[:, k]))[:, None] * Phi) for k in range(c)] for j in range(c)
    ]
    return np.block(blocks) + alpha * np.eye(c * Phi.shape[1])


def irls(Phi, T, w, alpha, epochs=50):
    """Eq. 6 and 7."""
    W = np.zeros((Phi.shape[1], T.shape[1]))
    for _ in range(epochs):
        F = softmax(Phi @ W, axis=1)
        gradient = Phi.T @ (w[:, None] * (F - T)) + alpha * W
        step = np.linalg.solve(network_hessian(Phi, F, w, alpha), gradient.T.ravel()).reshape(W.T.shape).T
        W = W - step
        if np.abs(step).max() <= 1e-6 * np.abs(W).max():
            break
    return W


def hidden_layer(X, centers, widths):
    return np.c_[np.exp(-cdist(X, centers, "sqeuclidean") / (2 * widths**2)), np.ones(len(X))]


def multipliers(Z_ensemble, Z, T, w, eta):
    """Eq. 10, times η."""
    F, c = softmax(Z_ensemble, axis=1), Z.shape[1]
    gradient = (w[:, None] * (F - T) * Z).sum(axis=0)
    H = [[(w * F[:, j] * ((j == k) - F[:, k]) * Z[:, j] * Z[:, k]).sum() for k in range(c)] for j in range(c)]
    beta = -eta * np.linalg.pinv(H, rcond=1e-9) @ gradient
    while loss(Z_ensemble + beta * Z, T, w) > loss(Z_ensemble, T, w):
        beta /= 2
    return beta


def select(Q, V, labeled, y_hat, sigma, rng, d=1000, s=100):
    """Algorithm 2."""
    cluster, unlabeled, D = Q.argmax(axis=1), np.flatnonzero(~labeled), []
    for i in np.unique(cluster[unlabeled]):
        C = unlabeled[cluster[unlabeled] == i]
        D.extend(rng.choice(C, int(np.ceil(len(C) * d / len(unlabeled))), p=Q[C, i] / Q[C, i].sum()))
    sums = penalty(Q[:, None], Q[V], sigma).sum(axis=1)
    D = np.unique(D)
    D = D[sums[D] >= np.quantile(sums, 0.05)]
    top = np.sort(y_hat[D], axis=1)
    return np.r_[np.flatnonzero(labeled), D[np.argsort(top[:, -1] - top[:, -2])[:s]]]


def boost(X, y, Q, V, widths, draw, rounds=20, lam=1.0, sigma=0.5, eta=0.5, reading_b=False):
    """Algorithm 1; returns Z' after each learner. `draw(ŷ)` gives a learner's S, centres, α and λ.

    Reading B divides α by the number of rows, takes γ from the previous ŷ, and does not weigh the residuals.
    """
    labeled, Y = y >= 0, (y[:, None] == np.arange(y.max() + 1)).astype(float)

    def base_learner(y_hat, goals):
        S, centers, alpha, own_lam = draw(y_hat)
        Phi = hidden_layer(X, X[centers], widths[centers])
        alpha = alpha / len(X) if reading_b else alpha
        return Phi @ irls(Phi[S], goals[S], row_weights(Q[S], labeled[S], own_lam), alpha)

    y_hat, w = initial_labels(Q, Y, labeled, sigma), row_weights(Q, labeled, lam)
    stages = [base_learner(y_hat, y_hat)]
    for _ in range(rounds):
        F = softmax(stages[-1], axis=1)
        y_hat = estimated_labels(Q, V, Y, labeled, y_hat if reading_b else F, sigma)
        residuals = y_hat - F if reading_b else w[:, None] * (y_hat - F)
        Z = base_learner(y_hat, softmax(residuals, axis=1))
        stages.append(stages[-1] + multipliers(stages[-1], Z, y_hat, w, eta) * Z)
    return stages


def fit_and_label(X, y, rounds=20, seed=0):
    """The whole method, from rows to a class for each of them."""
    X, rng, g = X.astype(float), np.random.default_rng(seed), 2 * (y.max() + 1)
    landmarks = KMeans(200, init="random", n_init=1, max_iter=5, random_state=seed).fit(X).cluster_centers_
    embedding = lsc_embedding(X, landmarks, g)
    Q = GaussianMixture(g, covariance_type="diag", random_state=seed).fit(embedding).predict_proba(embedding)
    V = NearestNeighbors(n_neighbors=30).fit(Q + 1e-9 * rng.random(Q.shape)).kneighbors()[1]
    widths = np.ones(len(X))
    for members in (np.flatnonzero(Q.argmax(axis=1) == i) for i in range(g)):
        if len(members) > 1:
            widths[members] = np.median(pdist(X[rng.permutation(members)[:1000]]))

    def draw(y_hat):
        S = select(Q, V, y >= 0, y_hat, 0.5, rng)
        return S, S, rng.uniform(0.2, 0.5), rng.uniform(1e-4, 1)

    return boost(X, y, Q, V, widths, draw, rounds)[-1].argmax(axis=1)
