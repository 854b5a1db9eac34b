"""What the information demonstration says at each step."""

from algorithms.core.i18n import N_, _
from algorithms.core.step import Phase
from algorithms.core.wording import number

LOGARITHMS = {"bits": "log₂", "nats": "ln"}
UNITS = {"bits": (N_("bits"), N_("bit")), "nats": (N_("nats"), N_("nat"))}


def unit_after(amount: float | None, unit: str) -> str:
    return _(UNITS[unit][number(amount) == "1"])


START = Phase(
    "start",
    0,
    N_("Start"),
    N_("The {count} outcomes really happen with probabilities p, and a model believes q."),
    r"\sum_k p_k = \sum_k q_k = 1",
    "p = {p}\nq = {q}",
)
SURPRISE = Phase(
    "surprise",
    0,
    N_("Self-information"),
    N_(
        "Outcome {outcome} has probability {share}, so seeing it tells you {information} {unit}:"
        " the length of its ideal code word."
    ),
    r"I(k) = -\log p_k",
    "I({outcome}) = −{log} {share} = {information}",
    level=1,
)
IMPOSSIBLE = SURPRISE.but(
    sentence=N_("Outcome {outcome} never happens, so it adds nothing to any average: 0 log 0 = 0.")
)
ENTROPY = Phase(
    "entropy",
    1,
    N_("Entropy"),
    N_(
        "On average an outcome tells you {entropy} {unit}, and no code can be shorter. The most"
        " for {count} outcomes is {most}, when all are equally likely."
    ),
    r"H(p) = -\sum_k p_k \log p_k",
    "H(p) = {terms} = {entropy}",
)
CROSS_ENTROPY = Phase(
    "cross_entropy",
    2,
    N_("Cross-entropy"),
    N_(
        "A code made for q gives each outcome the length −log q. The outcomes still come from p,"
        " so it spends {cross_entropy} {unit} on average."
    ),
    r"H(p, q) = -\sum_k p_k \log q_k",
    "H(p, q) = {terms} = {cross_entropy}",
)
RULED_OUT = CROSS_ENTROPY.but(
    sentence=N_("q rules out {outcome}, which does happen, so the cross-entropy is infinite.")
)
DIVERGENCE = Phase(
    "divergence",
    3,
    N_("KL divergence"),
    N_(
        "Believing q wastes {divergence} {unit} an outcome. The average waste is never negative,"
        " and is 0 only when q = p."
    ),
    r"D_{KL}(p \,\|\, q) = \sum_k p_k \log \frac{p_k}{q_k} = H(p, q) - H(p)",
    N_(
        "KL(p || q) = {cross_entropy} − {entropy} = {divergence}\n"
        "the other way round, KL(q || p) = {reverse}"
    ),
)
CODES = Phase(
    "codes",
    4,
    N_("Build the codes"),
    N_(
        "Real code words are whole bits. Huffman's code for p averages {code_p} bits, and the one"
        " made for q averages {code_q}."
    ),
    r"H(p) \le \bar{L} = \sum_k p_k\, l_k < H(p) + 1",
    N_("L = {terms} = {code_p} bits\nH(p) = {bits} bits"),
)
NO_WORD = CODES.but(
    sentence=N_(
        "Real code words are whole bits. Huffman's code for p averages {code_p} bits; the one made"
        " for q has no word for {outcome}."
    )
)
GINI = Phase(
    "gini",
    5,
    N_("Gini index", "of one set"),
    N_("Two outcomes drawn from p differ with probability {gini}. That is the Gini index."),
    r"\mathrm{Gini}(p) = \sum_k p_k (1 - p_k) = 1 - \sum_k p_k^2",
    "1 − ({terms}) = {gini}",
)
ERROR = Phase(
    "error",
    5,
    N_("Error"),
    N_("Always guessing {outcome}, the likeliest outcome, is wrong with probability {error}."),
    r"\mathrm{Err}(p) = 1 - \max_k p_k",
    "1 − {share} = {error}",
)
SUMMARY = Phase(
    "converged",
    3,
    N_("Finish"),
    N_(
        "p itself needs {entropy} {unit} an outcome, and believing q adds {divergence}. So to"
        " lower the cross-entropy is to bring q closer to p."
    ),
    r"H(p, q) = H(p) + D_{KL}(p \,\|\, q)",
    N_("{cross_entropy} = {entropy} + {divergence}\nGini index {gini},  error {error}"),
    lead=2,
)
