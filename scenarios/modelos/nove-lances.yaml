kind: model
publish: false
likelihood: {binomial: 9}
data: [3]
theta0: 0.4
alternative: less
priors: [uniform, jeffreys]
