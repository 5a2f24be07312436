kind: diagnostic
title: O mesmo teste em quatro populações
statement: >
  Nesta população, a prevalência é de {prevalence%} e o teste detecta {test.sensitivity%} dos casos.
  Os números são fictícios.
test: {specificity: 0.95}
sections: [problem, icons, tables, theorem]
table: dados/populacoes.csv
