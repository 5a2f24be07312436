kind: discrete
title: Uma proporção em uma grade de valores
statement: >
  Em vez de tratar uma proporção como contínua, admitimos só alguns valores, todos igualmente
  prováveis. Os dados chegam em três lotes, cuja divisão é fictícia.
grid: {from: 0.05, to: 0.95, step: 0.05}
binomial: [{n: 27, y: 5}, {n: 13, y: 4}, {n: 40, y: 10}]
