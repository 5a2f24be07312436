kind: model
publish: false
likelihood: {negative_binomial: 3}
data: [9]
theta0: 0.4
alternative: less
priors: [uniform, jeffreys]
