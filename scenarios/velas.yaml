kind: discrete
title: Quatro velas ou cabos de forcado?
statement: >
  Em uma loja de ferragens inglesa, um freguês pede algo que soa como “four candles” (quatro velas)
  ou “fork handles” (cabos de forcado). O som lembra um pouco mais os cabos, mas a loja vende muito
  mais velas. O exemplo é de Stone, Bayes’ Rule (2013); os números são fictícios.
states: {velas: 0.9, cabos: 0.1}
evidence:
  pedido: {velas: 0.6, cabos: 0.7}
