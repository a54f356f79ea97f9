// Access to the generated files. The report states no result that does not come through here.

#let records(path) = csv(path, row-type: dictionary)
#let results(name) = records("tables/" + name + ".csv")

// The one row whose cells equal the named arguments.
#let only(rows, ..cells) = {
  let found = rows.filter(row => cells.named().pairs().all(((key, value)) => row.at(key) == value))
  assert(found.len() == 1, message: str(found.len()) + " rows match " + repr(cells.named()))
  found.first()
}

// A positive number to a fixed count of decimals.
#let fixed(value, digits) = {
  let scaled = str(int(calc.round(float(value) * calc.pow(10, digits))))
  let padded = "0" * calc.max(0, digits + 1 - scaled.len()) + scaled
  if digits == 0 { padded } else { padded.slice(0, -digits) + "." + padded.slice(-digits) }
}

#let constant(name, digits: 3) = fixed(only(results("constants"), name: name).value, digits)
#let rate(table, dataset, method, digits: 3) = fixed(only(results(table), dataset: dataset, method: method).mean, digits)
#let printed(dataset, method) = only(results("table1"), dataset: dataset, method: method).paper

#let percent(value, digits) = fixed(100 * float(value), digits) + "%"

// The check of a claim whose name starts so, as "value (low to high)".
#let checked(claim, start) = {
  let found = only(results("checks").filter(row => row.check.starts-with(start)), claim: claim)
  box(found.value + " (" + found.low + " to " + found.high + ")")
}

// The points of one series of a figure.
#let plotted(name, series, panel: "") = {
  records("../figures/data/" + name + ".csv").filter(row => (
    row.series == series and row.panel.starts-with(panel)
  ))
}

#let height(name, series, x, panel: "") = float(only(plotted(name, series, panel: panel).filter(row => float(row.x) == x)).y)

// Raises what follows a caret in a generated formula.
#let raised(formula) = {
  show regex(`\^−?(\(([^()]|\([^()]*\))*\)|[\w.]+)`.text): found => {
    let exponent = found.text.slice(1)
    super(typographic: false, size: 0.75em, if exponent.starts-with("(") { exponent.slice(1, -1) } else { exponent })
  }
  show "'": "’"
  // The text face hides a bar over a tall letter.
  show "λ̄": $macron(lambda)$
  show "d̄": $macron(d)$
  show "‖∞": [‖#sub(typographic: false)[∞]]
  formula
}

// The name that `cargo xtask reproduce --only` takes.
#let made-by(name) = text(fill: luma(35%), box[(#raw(name))])

#let ruled(header, rows, align: auto, columns: auto, size: 8.5pt, above: ()) = {
  set text(size: size)
  set par(justify: false)
  table(
    columns: if columns == auto { header.len() } else { columns },
    align: if align == auto { (x, _) => if x == 0 { left } else { center } } else { align },
    stroke: none,
    inset: (x: 3.5pt, y: 2.8pt),
    table.hline(stroke: 0.7pt),
    table.header(..above, ..header.map(strong)),
    table.hline(stroke: 0.4pt),
    ..rows.flatten(),
    table.hline(stroke: 0.7pt),
  )
}

// The cells of a generated Markdown table, header first.
#let cells(name) = {
  let lines = read("tables/" + name + ".md").split("\n").filter(line => line.starts-with("|"))
  let rows = lines.map(line => line.split("|").slice(1, -1).map(str.trim))
  (rows.first(), ..rows.slice(2))
}

#let result-table(name, caption, header: auto, size: 8.5pt, placement: auto) = {
  let (names, ..rows) = cells(name)
  let unbroken = rows.map(row => row.map(cell => cell.replace(" ", "\u{a0}")))
  figure(
    ruled(if header == auto { names } else { header }, unbroken, size: size),
    caption: [#caption #made-by(name)],
    placement: placement,
  )
}

// Every figure has the same scale, so its text has the same size.
#let picture(name, scale: 0.66pt) = {
  let path = "../figures/" + name + ".svg"
  image(path, width: float(xml(path).first().attrs.width) * scale)
}

#let figure-pair(left, right, caption) = figure(
  grid(columns: 2, align: bottom, picture(left), picture(right)),
  caption: [#caption #made-by(left + "," + right)],
  placement: auto,
)

#let result-figure(name, caption, placement: auto) = {
  figure(picture(name), caption: [#caption #made-by(name)], placement: placement)
}
