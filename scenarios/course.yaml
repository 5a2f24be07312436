title: Introdução à inferência bayesiana
description: >
  Do teorema de Bayes aos três paradigmas da inferência. Cada número destas páginas é calculado a
  partir de um pequeno arquivo de cenário.
order: [triagem, fraude, inspecao, velas, spam, gravidade, grade, proporcao]
