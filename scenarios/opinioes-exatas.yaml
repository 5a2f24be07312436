# The three opinions of proporcao.yaml under the default, exact fit. Only the second lecture uses it.
kind: proportion
publish: false
n: 80
y: 19
priors:
  - {name: I, mean: 0.4, interval: [0.3, 0.5], probability: 70%}
  - {name: II, mean: 0.08, interval: [0.03, 0.2], probability: 90%}
  - {name: III, mean: 0.5, interval: [0.05, 0.95], probability: 90%}
