# Every key may be written in Portuguese.
tipo: diagnóstico
título: Alertas de fraude no cartão
enunciado: >
  Um banco estima que {prevalência%} das compras com cartão são fraudes. Seu sistema emite um alerta
  em {teste.sensibilidade%} das fraudes e deixa passar {teste.especificidade%} das compras
  legítimas. Uma fraude custa R$ {perdas.falso negativo}; bloquear uma compra legítima,
  R$ {perdas.falso positivo}. Os números são fictícios.
rótulos:
  condição: fraude
  estados: [fraude, legítima]
  resultados: [alerta, sem alerta]
  unidade: compras
  ações: [bloquear, aprovar]
  teste: sistema
  símbolo: F
prevalência: 1 em 2000
teste: {sensibilidade: 95%, especificidade: 99%}
outras prevalências: {compras no exterior: 1%}
outros testes:
  senha: {sensibilidade: 90%, especificidade: 97%}
sequências: [["+", "senha+"]]
perdas: {falso negativo: 800, falso positivo: 15}
