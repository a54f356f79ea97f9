#import "results.typ": *
#import "references.typ": *

#let title = "A replication of semi-supervised community detection via quasi-stationary distributions"
#set document(title: title, author: "The qsd project", date: none)
#set page(paper: "a4", margin: (x: 2.4cm, y: 2.3cm), numbering: "1")
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", region: "gb")
#set par(justify: true)
#set heading(numbering: "1.1")
#set math.equation(numbering: "(1)")
#show math.equation.where(block: false): box
#show heading: set block(above: 1.3em, below: 0.8em)
#set place(clearance: 2em)
#show raw: set text(size: 0.95em)
#show figure.caption: caption => align(left, text(size: 9pt, caption))
#show figure.where(kind: table): set figure.caption(position: top)

#let claims = results("claims")
#let theirs = claims.filter(row => not row.claim.starts-with("Ours"))
#let passes(row) = row.verdict in ("verified", "holds", "consistent")
#let mutations = results("mutations")
#let caught = mutations.filter(row => row.caught_by != "none")
#let compared = results("table1").filter(row => row.method == "qsd" and row.paper != "")
#let agreeing = compared.filter(row => row.paper_within_spread == "yes")
#let is-real(row) = not row.dataset.starts-with("SBM")
#let (real-compared, real-agreeing) = (compared.filter(is-real), agreeing.filter(is-real))
#let higher = real-compared.filter(row => row.paper_within_spread == "no" and float(row.mean) > float(row.paper))
#let names(rows, key) = rows.map(row => row.at(key)).join(", ", last: " and ")
#let (connected, bounded) = ("SBM-connected", "SBM-bounded-degree")
#let unequal(series, share: 0.75) = height("unequal", series, share)
#let over-genie(series, delta) = height("over_genie", series, delta)
#let largest(series, panel) = plotted("localisation", series, panel: panel).last()
#let large(series) = float(largest(series, "(b)").y)
#let check(claim, start) = only(results("checks").filter(row => row.check.starts-with(start)), claim: claim)
#let counted(method, assignment: "exact") = only(results("counterexample"), assignment: assignment, method: method)
#let thousands(count) = count.replace(regex("\\B\\d{3}$"), found => "," + found.text)

#align(center)[
  #par(justify: false, text(size: 16pt, weight: "bold", title))
  The `qsd` project
]

#pad(x: 1.2cm, y: 0.4em, text(size: 9.5pt)[
  *Abstract.* Fraiman and Nisenzon label the nodes of a graph by letting each class's revealed nodes
  absorb a random walk, and looking at where the surviving walk settles. We rebuild their estimators, theory and
  experiments from a copy of the paper that had lost its formulas. Their lower bound, Theorem 1, is false as we read it: with two classes of
  exactly equal size, cutting their own score at its median makes #counted("balanced").errors errors where the supposedly optimal test makes #counted("genie").errors, and we prove that maximum likelihood has a larger
  exponent than the bound allows. The bound is consistent with simulation when classes are drawn independently. The experiments partly repeat. On GISETTE, the one row that we could not have fitted, we get
  #rate("table1", "GISETTE", "qsd") against a printed #printed("GISETTE", "qsd"). The printed rate lies within the spread of our trials on #real-agreeing.len() of #real-compared.len() real graphs, and ours is higher on the others.
  The estimators also collapse when classes differ in size, localise on large sparse graphs, and err up to #fixed(over-genie("mixed", 0.01), 0) times as often as a test that knows the other nodes' classes.
  A weak random jump and one likelihood step remove most of that loss, and cavity equations predict the result at bounded degree. Those remedies are not proved.
])

= Introduction

Suppose that a few nodes of a network are known to belong to one community or another, and that the
rest are to be labelled. Fraiman and Nisenzon #ref-to("fraiman") propose a spectral answer. A random walk that dies
on meeting a revealed node of one community is, given that it has survived for long, more likely to be
found in the other. Its limiting law is the _quasi-stationary distribution_ (QSD) #ref-to("collet"), and comparing two
such laws gives a classifier. They bound its error on the stochastic block model, show that a
mixture with a plain vote attains their lower bound on the error, and report experiments on real data.
We ask whether those experiments repeat, whether the theorems describe graphs of a size that one can simulate,
and where the method stops working. We find four things.

+ *Theorem 1 has a counterexample in the original's own model* (@counterexample). Above the threshold of exact recovery, an estimator that uses the classes' sizes
  errs at the rate $n^(-(2I - 1))$, where the theorem allows only $n^(-I)$. The threshold itself does not move.
+ *GISETTE repeats, and the other experiments partly do* (@experiments). On GISETTE we get #rate("table1", "GISETTE", "qsd") against #printed("GISETTE", "qsd"), by a recipe that was fixed before we had the data.
  The printed rate could be one of our trials on #real-agreeing.len() of #real-compared.len() real graphs. Elsewhere ours is higher, most of all on the
  breast-cancer data, where a column of sample numbers would explain the printed figures.
+ *The upper bounds and the lemmas pass* (@theory), although the proofs of Theorems 2 and 4 have a gap at $a b < 1$. As the degree is raised, the measured
  exponents are the derived ones within 10%. The same checks catch #caught.len() of #mutations.len() mistakes that we made on purpose.
+ *The method has three weaknesses* (@cures). With classes in the ratio 3 to 1, which the original does not consider, the QSD
  is wrong on #percent(unequal("qsd"), 0) of the nodes. With 1% of the labels revealed, the mixed estimator errs #fixed(over-genie("mixed", 0.01), 0) times as often as one that is
  told every other node's class. On sparse graphs of 256,000 nodes the QSD recovers #percent(large("qsd"), 0) on average, where
  #percent(only(results("constants"), name: "best_accuracy_giant").value, 0) is the limit. Our variant `teleport` brings these figures to #percent(unequal("teleport"), 3),
  #fixed(over-genie("teleport", 0.01), 1) times and #percent(large("teleport"), 0).

We had neither the authors' code nor their graph files, and our copy of the paper had lost its formulas and figures. *The original's
formulas are therefore reconstructed from its prose*, constants and notation included. @weight and the formulas of @cures are our own.
The numbers of theorems and lemmas are the original's.

= The model and the estimators

The partially labelled stochastic block model (SBM) has $n$ nodes in two communities $C_+$ and $C_-$ of equal size. Two
nodes link with probability $p$ inside a community and $q$ across. A share $delta$ of each community is
revealed, the sets $R_plus.minus$, and $U_plus.minus$ are the rest. In the _connected regime_
$p = a ln n slash n$ and $q = b ln n slash n$ with $a > b > 0$. At _bounded degree_ $p = a slash n$ and
$q = b slash n$. The expected degree is $macron(d) = n(p + q) slash 2$. Unless we say otherwise, $n = 2000$, $a = 5$, $b = 1$ and
$delta = 0.1$. The _error rate_ is the share of unrevealed nodes that are wrong, and the _recovery rate_ is one less that.
Throughout this report, a node that is left tied counts as half an error.

Let $A$ be the adjacency matrix, $D$ the diagonal matrix of degrees, and $P = D^(-1) A$. For a class $c$,
deleting the rows and columns of $R_c$ from $P$ leaves a substochastic matrix $P_c$ (@blocks). Its
principal eigenvalue $lambda_c$ is the chance that the settled walk survives another step, its left
eigenvector $mu_c$, with sum 1, is the QSD, and its right eigenvector $pi_c$ has unit length. The walk is
reversible, so $mu_c prop D pi_c$. With $v_c (u)$ for the number of $u$'s neighbours in $R_c$, the three
estimators take the signs of $S = v_+ - v_-$, $Q = mu_- - mu_+$ and $M = kappa Q - S$, for a weight $kappa$ that is derived below.
We call the first two `vote` and `qsd`, and $M$ the mixed score. As a benchmark we add the _genie_, which is told every other node's
class and makes the likelihood test on the node's own edges. For equal classes that is the majority of its neighbours.

*The mean field.* Replace $A$ by its expectation, and mark what follows with a bar. On a vector that is constant on $U_c$ and on
the other community, $macron(P)_c$ acts as
$ 1 / (a + b) mat((1 - delta) a, b; (1 - delta) b, a). $
Its principal eigenvector is $(1, rho)$, or $(1, rho) slash (gamma sqrt(n))$ at unit length, with
$ rho = (delta a + sqrt(delta^2 a^2 + 4 (1 - delta) b^2)) / (2 b), quad quad gamma^2 = (1 - delta + rho^2) / 2, quad quad macron(lambda) = 1 - delta / (1 + rho). $
That $rho > 1$ is the whole idea: the survivors favour the community that does not absorb them. At our
parameters $rho = #constant("rho")$ and $macron(lambda) = #constant("lambda1")$, and the second eigenvalue is #constant("eigengap") lower.

*The exponents.* One step of the eigenvalue equation gives $mu_c (u) prop sum_(x tilde u) pi_c (x)$. Put the mean
field on the right. An unrevealed neighbour in $C_+$ adds $rho$ to $mu_-$ and 1 to $mu_+$, and a revealed
one adds $rho$ and 0. So to first order $Q$ is a _linear score_: a vote that weighs revealed neighbours by $w_R = rho$ and the
others by $w_U = rho - 1$. Such a score is a weighted sum of four binomials. Convolving them gives its error exactly, and Chernoff's
method bounds that error by $e^p n^(-I)$, with the _exponent_
$
  I(w_R, w_U) = sup_(theta >= 0) [(a + b) / 2 - delta / 2 (a e^(-theta w_R) + b e^(theta w_R))
  - (1 - delta) / 2 (a e^(-theta w_U) + b e^(theta w_U))].
$
Equal weights give the genie's exponent, which we call just $I$: $(sqrt(a) - sqrt(b))^2 slash 2 = #constant("exponent_mixed")$. The vote has $delta$ times that,
and the QSD lies between, at #constant("exponent_qsd") (@exponents). Every node is recovered when the exponent exceeds 1, which for the genie's is
the threshold without any labels #ref-to("abbe-bandeira").

*The mixed weight.* The QSD overweighs a revealed neighbour by exactly 1. So the vote must be _subtracted_, and $kappa$ is the factor that
brings $Q$ to the units $(rho, rho - 1)$: $kappa = macron(lambda) macron(d) n (1 - delta + rho) slash 2$. That needs $a$ and $b$, which a user does not
have. But in the mean field $1 - macron(lambda) = delta slash (1 + rho)$, and the degrees in $R_c$ sum to
$"vol" R_c = delta n macron(d) slash 2$. Together,
$ 1 / kappa = (1 - lambda_c) / (lambda_c^2 "vol" R_c) =: g_c, $ <weight>
in which every term can be measured on the graph. This gives a form without parameters, which we call `mixed`: divide $f_c = mu_c + g_c v_c$ by its sum over the
unrevealed nodes, and give each node the class for which that is least. The division matters only for unequal classes (@rescaling). Here `mixed` recovers
#rate("estimators", connected, "mixed", digits: 4) of the nodes, and $M$ recovers #rate("estimators", connected, "mixed_kappa", digits: 4).

= A counterexample to Theorem 1 <counterexample>

Theorem 1 says that no equivariant estimator has an error rate below $exp(-(1 + o(1)) n J slash 2)$, where $J = -2 ln(sqrt(p q) + sqrt((1 - p)(1 - q)))$. In the connected regime that is $n^(-I + o(1))$.
Its proof reveals every other label, and takes the neighbours' majority for the best test. But the model's communities have exactly $n slash 2$ nodes, so counting would then give the last label.
The formula of Definition 1 is lost, so exact balance is our reading. The prose calls the groups equally sized and the partitions balanced.

*An estimator that beats the genie.* Let `balanced` cut the mixed score at its median over the unrevealed nodes, and not at 0. It is equivariant, and errs only when two nodes of different
classes swap ranks. In #thousands(counted("balanced").graphs) graphs it makes #counted("balanced").errors errors, and the genie #counted("genie").errors (@counts). When each node draws its class independently, the genie is the Bayes test, the
median is the wrong cut, and none of our estimators beats the genie. So we read the theorem as true of that model, and false of the one for which it is stated.

#result-table("counterexample", size: 9pt)[Counted errors at $n = 200$, $a = 7$, $b = 1$ and $delta = 0.3$, with 95% intervals. Under "exact" each class has $n slash 2$ nodes.] <counts>

*Proposition.* _Under exact balance, with $delta > 0$ fixed and $I > 1$, maximum likelihood has an expected error rate of at most $n^(-(2I - 1) + o(1))$._

_Proof._ The estimator maximises the likelihood over the balanced labellings that agree with the revealed nodes, and breaks ties uniformly, so it is equivariant. Each class has $m = (1 - delta) n slash 2$ unrevealed nodes. Any other such labelling
swaps $k$ of them from each class, for some $1 <= k <= m$. It treats $k(n - 2k)$ pairs of nodes inside a class as across, and as many pairs across as inside. Each of those pairs has the Bhattacharyya coefficient
$e^(-J slash 2)$, so this labelling is at least as likely as the truth with probability at most $e^(-k(n - 2k) J)$. The expected number of errors is therefore at most
$ sum_(k = 1)^m 2k binom(m, k)^2 e^(-k(n - 2k) J) <= sum_(k = 1)^m 2k r_k^k, quad quad r_k = (e m slash k)^2 e^(-(n - 2k) J). $
Here $n J = (2I + o(1)) ln n$. For $k <= n slash ln n$ that gives $r_k <= n^(2 - 2I + o(1))$, which tends to 0, so those terms sum to $n^(2 - 2I + o(1))$. For larger $k$ we have $n - 2k >= delta n$, and so
$r_k <= e^2 n^(-2 delta I + o(1)) ln^2 n$. That also tends to 0, and is raised to a power above $n slash ln n$, so those terms are negligible. Dividing by $2m$ gives the rate. #h(1fr) $square$

For `balanced` the same exponent is a heuristic, which we measure. Tilting one node's edges cannot show an error that needs a pair, so we tilt a pair. At $I = 2$, from $n = 200$ to 1600, its exponent is
#checked("Theorem 1, exact balance", "exponent") times $I$, where $2I - 1$ would give 1.5 and the theorem at most 1.

= The experiments <experiments>

== What we had to reconstruct

*The model's parameters* did not survive in our copy. The text places them below the threshold of exact
recovery, and we chose $a = 5$ and $b = 1$ to fit its two simulated rows. So our agreement on those rows is weak evidence.

*The real graphs* came from the files of Yang et al. #ref-to("yang"), which we do not have. We rebuild five from the public feature
tables #ref-to("ionosphere", "diabetes", "wisconsin", "spam", "gisette") as unweighted graphs that join two rows when either is among the other's $k$ nearest, by Euclidean distance
on unscaled features, with ties to the earlier row. We take $k = 5$ under 1,000 rows and 10 otherwise, which is unconfirmed (@sensitivity). POLBLOGS is a graph already #ref-to("blogs"). Our
GISETTE is a third party's copy, which we have not compared with UCI's files. We add MNIST's fours against its nines #ref-to("mnist"), from which GISETTE was made. As in the original, only the giant component is used.

*The spectral baseline* may be that of $A$ or of $D^(-1 slash 2) A D^(-1 slash 2)$. The original does not say, so we
report both. We add the Bethe Hessian $(r^2 - 1) "Id" - r A + D$, which is made for sparse graphs #ref-to("saade"), and take for $r^2$ the mean
number of a neighbour's other neighbours. None of the three uses a label, and each gets the better of the two ways to name its clusters.

*A split remainder.* Deleting $R_c$ can cut off pieces of a graph, and a small dense one can own the top
eigenvalue. We take $mu_c$ on the piece of largest volume.

#{
  let row(qsd) = {
    let name = qsd.dataset
    let spectral(method) = only(results("table1"), dataset: name, method: method)
    let dash(cell) = if cell == "" [–] else { cell }
    let spread = fixed(qsd.spread_low, 3) + " to " + fixed(qsd.spread_high, 3)
    (
      name, qsd.giant_nodes,
      if qsd.paper_within_spread == "no" { strong(qsd.paper) } else { dash(qsd.paper) }, fixed(qsd.mean, 3), spread,
      dash(spectral("spectral_adjacency").paper), fixed(spectral("spectral_adjacency").mean, 3),
      fixed(spectral("spectral_normalised").mean, 3), fixed(only(results("estimators"), dataset: name, method: "bethe_hessian").mean, 3),
    )
  }
  let group(columns, name) = table.cell(colspan: columns, stroke: (bottom: 0.4pt), strong(name))
  [#figure(
    ruled(
      ([Data set], [Nodes], [Printed], [Ours], [95% of trials], [Printed], [Of $A$], [Normalised], [Bethe]),
      results("table1").filter(row => row.method == "qsd").map(row),
      above: ([], [], group(3)[QSD], group(4)[Spectral clustering]),
      size: 9pt,
    ),
    caption: [The recovery rates printed in the original's Table 1, beside our means over 100 trials. Each trial reveals a tenth of every
      class. A printed QSD rate is in bold if it lies outside the central 95% of our single trials. Nodes are those of our giant component.
      #made-by("table1,estimators")],
    placement: auto,
  ) <table1>]
}

== What repeats

GISETTE is our best evidence, because we had fixed the rule for building graphs before we had its data. The QSD recovers #rate("table1", "GISETTE", "qsd") against a printed
#printed("GISETTE", "qsd"), and the normalised matrix #rate("table1", "GISETTE", "spectral_normalised") against #printed("GISETTE", "spectral_normalised"). The printed spectral rate lies just
outside the central 95% of our trials, which differ only in the nodes that are scored.

The original gives no spread, so @table1 asks whether its figure could be one of our trials. For the QSD it could on
#names(agreeing, "dataset"). At bounded degree, revealed labels beat spectral clustering, as the original finds: the QSD recovers #rate("table1", bounded, "qsd") of the nodes, the
normalised matrix #rate("table1", bounded, "spectral_normalised") and $A$ itself #rate("table1", bounded, "spectral_adjacency"), against a printed #printed(bounded, "spectral_normalised"). Much of that gap is the baseline's fault, since the Bethe Hessian
recovers #rate("estimators", bounded, "bethe_hessian") with no label at all.

#let beats(row) = results("table1").filter(other => other.dataset == row.dataset).all(other => float(other.mean) <= float(row.mean))
The original says that its method can improve on spectral clustering on real data. Our QSD beats both matrices on #names(real-compared.filter(beats), "dataset"), and
not on #names(real-compared.filter(row => not beats(row)), "dataset").

@plane shows the two distributions on one connected graph. The communities form two long clouds side by side, and 2-means recovers only
#rate("estimators", connected, "two_means"), which agrees with the original's remark that it is subpar. The original also calls the clouds
linearly separable. The best line is wrong on #percent(only(results("checks"), claim: "Section 4, separability").value, 1) of the nodes, so that holds approximately.

#result-figure("figure3")[The two quasi-stationary distributions on a connected block model, and
  their difference: our version of the original's Figure 3.] <plane>

== What does not

#let with-id = only(results("sensitivity"), features: "unscaled, with Id", k: "5")

*WDBC.* The original prints #printed("WDBC", "qsd") for the QSD and #printed("WDBC", "spectral_normalised") for spectral clustering, and we get #rate("table1", "WDBC", "qsd") and #rate("table1", "WDBC", "spectral_normalised"). Its
node count is that of the first Wisconsin data set #ref-to("wisconsin"), whose first column is a sample number. With that column left in as a
feature, and our usual $k = 5$, we get #fixed(with-id.qsd, 3) and #fixed(with-id.spectral_normalised, 3) on a giant component of #with-id.giant_nodes nodes (@sensitivity). Both printed columns then fit. That is a hypothesis, since we do not have the original's graph.

*IONOSPHERE and POLBLOGS.* We get #rate("table1", "IONOSPHERE", "qsd") against #printed("IONOSPHERE", "qsd"), and
#rate("table1", "POLBLOGS", "qsd") against #printed("POLBLOGS", "qsd"). On the first, the printed figure lies just outside our wide spread of trials, and just
inside it with $k = 10$ or 20 (@sensitivity). We have not found the cause of the second gap.

*The baseline.* Neither matrix gives the printed spectral column. The normalised one is close on IONOSPHERE, DIABETES and GISETTE, but
on POLBLOGS it gets #rate("table1", "POLBLOGS", "spectral_normalised"). On DIABETES, guessing the larger class
scores #fixed(only(results("table1"), dataset: "DIABETES", method: "qsd").majority, 3), above our QSD's
#rate("table1", "DIABETES", "qsd"), so that row is no evidence for the method.

= The theory against simulation <theory>

== How a claim is checked

@verdicts has a verdict on each theorem, lemma and remark, and on three observations of the original's
Section 4. A claim passes only if each of its measurements has its whole 99% interval inside a fixed tolerance, so too little data
gives "inconclusive" and never a pass. The graph is the unit of sampling, because errors within one graph are correlated. An identity is
_verified_ against an independent computation. An inequality, such as the Davis–Kahan bound that the original takes from #ref-to("deng"), _holds_ on many
cases. An asymptotic claim can only be _consistent_ with the data. A claim that no estimator does better is tried against every one that we have.

#{
  let row(claim) = (claim.claim, raised(claim.statement.trim("Unproved: ", at: start)), if passes(claim) { claim.verdict } else { strong(claim.verdict) })
  [#figure(
    ruled(([Claim], [As we read it], [Verdict]), claims.map(row), align: left, columns: (auto, 1fr, auto), size: 8.5pt),
    caption: [The verdict on each claim. Those called Ours are not proved. Theorems 2 to 4 and Lemmas 2 and 12 are checked in a sharper form than the original's, which
      states only bounds. An equivariant estimator treats all nodes, and both classes, alike. $Z$ is the mean-field value of $norm(D pi)_1$. In Theorem 6, cond($D$) is the greatest degree over the
      least, and gap($t$) the distance from $t$ to the eigenvalues after the first. #made-by("claims,checks")],
    placement: auto,
  ) <verdicts>]
}

#let vote-errors = plotted("error_rates", "vote")
#let (smallest, biggest) = (vote-errors.first(), vote-errors.last())
#let vote-slope = calc.ln(float(smallest.y) / float(biggest.y)) / calc.ln(float(biggest.x) / float(smallest.x))

*Exponents.* At feasible sizes the bounds say little. The vote's is #constant("bound_vote", digits: 2), which a coin would meet. Theorem 1's rate without its $o(1)$ is
#constant("minimax_rate", digits: 4), above the error of `mixed`, so it is no lower bound here. We therefore measure each exponent, by raising $a$ and $b$ together until the predicted error has fallen by $e^16$.
Such errors are too rare to count, so we tilt one node's edges towards the wrong class and weigh the real estimator's
outcome by the likelihood ratio #ref-to("siegmund"). After removing the prefactor that the linear score's exact error shares, the measured exponent over the derived one is #checked("Theorem 3", "exponent") for the vote,
#checked("Theorem 2", "exponent") for the QSD and #checked("Theorem 4", "exponent") for $M$, with a tolerance of 0.9 to 1.1. Lemma 2's check keeps its prefactor, and so is looser: at the extreme degrees it finds
#check("Lemma 2", "exponent").value and #check("Lemma 2", "at the").value for a limit of 1, with a tolerance of 0.6 to 1. That agreement comes from scaling the degree. At fixed $a$ and $b$ the prefactor still shows: the vote's slope against $n$ in @errors is
#fixed(vote-slope, 3), for an exponent of #constant("exponent_vote"). The same figure shows that no weight of the vote does clearly better than $-1$. In @phase, exact recovery is already common at $I = 0.8$, well before the asymptotic threshold.

#figure-pair("error_rates", "vote_weight")[Left: error against $n$. Only the vote has a bound at finite $n$. The prediction for `qsd` is its
  linear score's error, and that for `mixed` is from @constant. Right: error against the vote's weight. Its curves have
  steps because neighbours are counted in whole numbers, and @constant explains why they lie low. Grey keys stand for lines of any colour. Bars are 95% intervals.] <errors>

#result-figure("phase_diagram")[The share of 50 graphs that are recovered without an error, with 95% intervals. Here $b = 1$ and $delta = 0.25$, and $a$ is chosen to give each
  estimator the exponent shown. The curves take each node to err or tie independently, with the exact probability of its linear score.] <phase>

*A gap in the proofs.* The proofs of Theorems 2 and 4 add the probability that some degree is out of range to one node's error. An isolated node alone makes that $n^(1 - (a + b) slash 2)$, so as we read them they
give only the exponent $min(I, (a + b) slash 2 - 1)$, which is below $I$ when $a b < 1$. Scaling the degree leaves that region, so there we count errors from $n = 500$ to 8000. At $a = 2.3$ and $b = 0.1$ the proofs give 0.2, and $I$ is 0.72. The measured
exponent over the stated one is #checked("Theorem 2, ab < 1", "exponent") for the QSD and #checked("Theorem 4, ab < 1", "exponent") for $M$. So there the gap seems to be in the proofs alone. Nearer to the threshold of connectivity and at $delta = 0.01$, both measured exponents
miss the stated ones, and that of $M$ falls short. Few nodes then have a revealed neighbour, so we cannot tell whether that lasts as $n$ grows.

*Orders of growth.* No lemma's quantity over its derived order grows faster than $n^0.1$, which is our tolerance. That alone shows little, because $ln n$
hardly moves over any feasible range. So we also scale $a$ and $b$ up at a fixed $n$, which leaves the mean field as it is. With the right constants
the distances keep falling, and with wrong ones they meet a floor (@floors).

#result-figure("floors")[Three distances from the mean field as the degree is raised. A $rho$ that is wrong by 5% shows
  as a floor.] <floors>

== What the checks can and cannot show

To test the checks, we run them under the mistakes of @mistakes. Each mistake reverses some verdict, and each verdict is reversed by some mistake.
So the checks can see an error of 5% or less in a constant, and a factor of two in an exponent. They cannot tell $ln ln n$ from a constant, they test our reading of each
statement and not its proof, and they bear only on the parameters at which they are run.

= Three weaknesses, and remedies <cures>

== Unequal classes <rescaling>

The original assumes classes of equal size. Without that, the two walks lose their mass at different rates, and their scores are no longer
on one scale. At $a = 9$ and shares of 3 to 1, `qsd` is wrong on #percent(unequal("qsd"), 0) of the nodes, and `mixed` without its division on
#percent(unequal("mixed, not rescaled"), 0) (@weaknesses, left). Yet classes like these can be recovered exactly #ref-to("abbe-sandon"), and the genie's error is at most about #percent(unequal("genie, at most"), 3).
The division brings the error down to #percent(unequal("mixed"), 2). It does not reach the genie, and at a share of 0.85 it leaves #percent(unequal("mixed", share: 0.85), 0). There `teleport`, which is defined in @sparse, has
#percent(unequal("teleport", share: 0.85), 1).

#figure-pair("unequal", "over_genie")[Left: error as the classes grow unequal. Right: error over the genie's as labels grow few, with our prediction
  for `mixed` at this $n$, and its limit, which runs off the top. Spectral clustering does not depend on $delta$, and is measured once. Bars are 95% intervals, and arrows are upper limits.] <weaknesses>

== The genie's exponent, but not its constant <constant>

#let sharper = plotted("over_genie", "mixed")
#let is-missed(row) = not (float(row.low) <= over-genie("predicted", float(row.x)) and over-genie("predicted", float(row.x)) <= float(row.high))

`mixed` has the genie's exponent, but errs #fixed(over-genie("mixed", 0.1), 1) times as often at $delta = 0.1$ and #fixed(over-genie("mixed", 0.01), 0) times at
$delta = 0.01$ (@weaknesses, right). There spectral clustering, with no label at all, errs #fixed(over-genie("mixed", 0.01) / float(plotted("over_genie", "spectral, no labels").last().y), 0) times less often than `mixed`. This contradicts no theorem, and the following heuristic explains it. A neighbour's eigenvector entry is a mean over about
$macron(d)$ neighbours of its own. In units of the weight $rho - 1$, its variance is $V_U slash macron(d)$ if it is unrevealed and $V_R slash macron(d)$ if not, with
$
  V_U = 1 / macron(lambda)^2 (1 - delta + (delta rho^2) / (rho - 1)^2) - 1, quad quad
  V_R = 1 / (rho - 1)^2 ((a rho^2 + (1 - delta) b) / ((a + b) macron(lambda)^2) - rho^2).
$
So the mixed score is the genie's score plus nearly normal noise. A node on the verge of an error has the share $2 sqrt(a b) slash (a + b)$ of the usual degree, and its noise has the variance
$sigma^2 = 2 sqrt(a b) ((1 - delta) V_U + delta V_R) slash (a + b)$. Near 0, the chance that the genie's score is $j$ goes as $e^(theta j)$, with $theta = 1/2 ln(a slash b)$. Summing
over $j$ with and without the noise, the ratio of the two errors tends to about
$ e^(theta^2 sigma^2 slash 2) dot tanh(theta slash 2) / (theta slash 2), $ <ratio>
unless $sigma$ is small. The second factor arises because the genie's score is a whole number. At a finite $n$ we add the same noise to the score's exact law. @grid holds both against
importance sampling. The limit overshoots once a node has under one revealed neighbour on average. The finite form lies inside the wide intervals of the table, but misses #sharper.filter(is-missed).len() of the #sharper.len() tighter ones of @weaknesses, and runs low as labels grow few: it gives #fixed(over-genie("predicted", 0.01), 0) for the
simulated #fixed(over-genie("mixed", 0.01), 0) at $delta = 0.01$.

#result-table("mixed_constant", size: 9pt)[The error of `mixed` over the genie's at $n = 1000$: sampled, with a 95% interval; predicted for this $n$; and in the
  limit of @ratio. The fourth column is a node's mean number of revealed neighbours.] <grid>

The remedy is to round the noise away: label every node, and then let each take the majority of its neighbours' labels. Such a step is known from earlier work, as the original notes,
though it sought to do without one. `teleport` ends with such a step, and its error is #fixed(over-genie("teleport", 0.1), 1) times the genie's at $delta = 0.1$, and #fixed(over-genie("teleport", 0.01), 1) times at 0.01.

== Localisation on sparse graphs <sparse>

#let (occupied, recovered) = (largest("qsd", "(a)"), largest("qsd", "(b)"))
#let shortfall(series, panel) = fixed(calc.max(..plotted("bounded_degree", series, panel: panel).map(row => float(row.y))), 2)

The original proves nothing at bounded degree. There the benchmark is belief propagation #ref-to("zhang-moore"), whose accuracy follows from density evolution on a tree
#ref-to("mossel"). We run that once from no knowledge of the tree's far end, and once from full knowledge, which bounds every estimator. At our parameters the two meet, at
#constant("best_accuracy_giant") on the giant component. At $n = 4000$ the QSD falls short of this limit by up to #shortfall("qsd", "(b)") at degree 3, and #shortfall("qsd", "(d)") at degree 8 (@limit).

On larger graphs the QSD _localises_: $1 slash sum mu^2$, the number of nodes that it occupies in effect, stops growing (@localisation). The loss is erratic. Over eight graphs of 256,000 nodes, that number has a
geometric mean of #fixed(occupied.y, 0) (95% interval #fixed(occupied.low, 0) to #fixed(occupied.high, 0)), and the recovery rate is #fixed(recovered.y, 2) (#fixed(recovered.low, 2) to #fixed(recovered.high, 2)), against
#fixed(height("localisation", "qsd", 1000, panel: "(b)"), 2) at 1,000 nodes. Spectral clustering has a like fault, which is traced to small sets that hang on by one edge
#ref-to("zhang-rohe") and is cured by perturbing the matrix #ref-to("amini"). We do the same. Our method `teleport` replaces $A$ by
$ A + tau / n bold(1) bold(1)^top, $
and takes the scores of `mixed` there. A product with the new matrix costs one more sum. On any tree, $(D + tau)^(-1) A$ has a spectral radius of at most $1 slash sqrt(1 + tau)$: apply $2 x y <= t x^2 + y^2 slash t$ to each edge from child to parent, with
$t = sqrt(1 + tau)$. So we start from $tau = delta$, and double it until every $lambda_c$ exceeds that bound. A second step fits a block model to the resulting labels, and gives each node the likeliest class given its neighbours. For two equal classes
that is their majority, and the first step settles a tie. Our manual gives further safeguards, for heavy edges, dense pockets and classes that avoid their like.
The walk stays spread over the graph, and recovers #fixed(large("teleport"), 3).

*Cavity equations.* Near a node the graph is a Poisson tree. With $EE pi = 1$, eliminating the subtree below a node $v$ from the eigenvector equation gives $pi_v = G_v (pi_"parent" + H_v)$, where
$ G_v = 1 / (lambda (d_v + tau) - sum_w G_w), quad quad H_v = tau + sum_w G_w H_w. $
The sums run over the children of $v$, and $G_v = 0$ on $R_c$. We solve for the joint law of these messages under both walks by population dynamics, and apply both steps to it. Nothing is fitted. At our parameters they predict
a recovery rate of #constant("teleport_accuracy"), and @limit has the curves.

#result-figure("bounded_degree")[Bounded degree, at $n = 4000$, against the ratio $(a - b)^2 slash (2(a + b))$. Bars are 95%
  intervals. Methods that lie near the limit are shown on the right, and `auto` is described in @real.] <limit>

#result-figure("localisation")[As a graph of bounded degree grows, the QSD localises and the teleporting walk does not. Bars are 95%
  intervals over graphs.] <localisation>

== On the real graphs <real>

#let real = results("extensions").filter(row => row.method == "qsd" and not row.dataset.starts-with("SBM")).map(row => row.dataset)
#let mean(method) = fixed(real.map(name => float(only(results("extensions"), dataset: name, method: method).mean)).sum() / real.len(), 3)

@extensions sets `teleport` beside three methods from outside the quasi-stationary idea: the harmonic function #ref-to("zhu"), Poisson learning #ref-to("calder"), and belief propagation (`bp`) for the
degree-corrected block model #ref-to("karrer"). The last column is our software's default, which blends those three by how well each predicts held-out labels. It was tuned on graphs that include these, except GISETTE, so
its figures flatter it. The safeguards of `teleport` were also designed with those graphs in view. Over the #real.len() real graphs, `teleport` recovers #mean("teleport") on average, against #mean("qsd") for the QSD and #mean("harmonic") for the harmonic function. So it helps on
average, though not on WDBC or POLBLOGS, and it is not the best choice on these graphs. `mixed` alone can do harm: on SPAM it recovers #rate("estimators", "SPAM", "mixed") against the QSD's #rate("estimators", "SPAM", "qsd").
On the sparse model `bp` has #rate("extensions", bounded, "bp"), above the limit of #constant("best_accuracy_giant"). That limit holds only as $n$ grows, and here $n = 2000$ and the interval is about as wide as the excess.

#result-table("extensions", size: 8pt)[Recovery rates with 95% intervals, on the first 25 trials of @table1.] <extensions>

= Limits

Our formulas, the model's parameters and five of the graphs are reconstructions, so a disagreement may be ours and not the original's.
The remedies, the cavity equations and the constant of @constant rest on simulation and heuristics. At bounded degree `teleport` still falls short of belief propagation.
All our simulations here have two classes, true labels and no weights. The software also covers weighted edges, any matrix of rates, and the limit at bounded degree for more classes.

= Conclusion

As far as we could rebuild them, the original's upper bounds stand, its lower bound needs independent classes, and its experiments partly repeat. Its estimators lose much with unequal classes, on large sparse graphs and, even in its own model,
with few labels. A few small changes win most of that back on the block model. Proving so is open.

#heading(numbering: none)[Code and data]

In the project's repository, `cargo xtask reproduce` regenerates every table and figure from one master seed, and the grey names in the captions are what its option `--only` takes. Each result in the text is
read from a generated file. The table `checks` has every measurement with its tolerance, and `cargo xtask verify` runs them at any $a$, $b$ and $delta$.

#heading(numbering: none)[References]

We read the whole prose of #ref-to("fraiman"). We consulted the other papers in their abstracts and opening paragraphs, and the data sets in their documentation.

#reference-list

#place.flush()
#heading(numbering: none)[Appendix]

#result-figure("exponents", placement: none)[The three exponents against the revealed share. The QSD's rises
  steeply towards the genie's, while the vote's grows only in proportion.] <exponents>

#figure(
  ruled(([Mistake], [Claims whose verdict it reverses]), mutations.map(row => (raised(row.mutation), row.caught_by.replace(regex("; (Lemma|Theorem) "), found => "; " + found.captures.first() + "\u{a0}"))), align: left, columns: (1fr, 1.7fr), size: 8pt),
  caption: [Mistakes in the maths, and the claims that catch them. #made-by("mutations")],
) <mistakes>

#result-table("sensitivity", size: 8pt, placement: none)[How the real rows of @table1 depend on the way that their graphs are built. Means have their 95% intervals. "In spread" says whether the printed rate lies in the central 95% of single trials, which is far wider. "Table 1" marks the recipe that we use for the original's Table 1.] <sensitivity>

#figure(
  grid(columns: 2, align: bottom, picture("figure1"), picture("figure2")),
  caption: [The adjacency matrix of one sample, and the two submatrices that remain when a
    community's revealed nodes are deleted: our version of the original's Figures 1 and 2. #made-by("figure1,figure2")],
) <blocks>
