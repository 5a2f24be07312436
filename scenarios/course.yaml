title: Introdução à inferência bayesiana
description: >
  Do teorema de Bayes aos três paradigmas da inferência. Cada número destas páginas é calculado a
  partir de um pequeno arquivo de cenário.
term: 1º semestre de 2027
macros:
  sem: '\bar{D}'
  Beta: '\operatorname{Beta}'
order: [teorema-de-bayes, tres-paradigmas, lista-1, computando-a-posteriori,
        triagem, fraude, inspecao, populacoes, velas, spam, gravidade, grade, proporcao,
        acuracia, glicose, acidentes, cafe, quedas, autonomia, dois-grupos]
bibliography: referencias.bib
