title: Introdução à inferência bayesiana
description: >
  Do teorema de Bayes ao cálculo de qualquer posteriori. Cada número destas páginas é calculado a
  partir de um pequeno arquivo de cenário.
term: 1º semestre de 2027
macros:
  sem: '\bar{D}'
  Beta: '\operatorname{Beta}'
order: [teorema-de-bayes, tres-paradigmas, lista-1, familias-conjugadas, escolhendo-a-priori,
        computando-a-posteriori, lista-2,
        triagem, fraude, inspecao, populacoes, velas, spam, gravidade, grade, proporcao,
        acuracia, glicose, acidentes, cafe, lampadas, vacina, quedas, autonomia, dois-grupos]
bibliography: referencias.bib
