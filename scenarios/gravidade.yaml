kind: discrete
title: Um escore de gravidade com quatro classes
statement: >
  Um pronto-socorro classifica cada paciente em uma de quatro classes. Este chega com febre alta e
  saturação baixa. Para onde encaminhá-lo? Os números são fictícios.
states: {leve: 0.55, moderado: 0.3, grave: 0.12, crítico: 0.03}
evidence:
  febre alta: {leve: 0.1, moderado: 0.35, grave: 0.6, crítico: 0.7}
  saturação baixa: {leve: 0.02, moderado: 0.15, grave: 0.55, crítico: 0.9}
losses:
  alta: {leve: 0, moderado: 4, grave: 20, crítico: 100}
  enfermaria: {leve: 2, moderado: 0, grave: 3, crítico: 30}
  UTI: {leve: 10, moderado: 8, grave: 2, crítico: 0}
