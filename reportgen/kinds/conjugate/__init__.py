"""What the kinds with one continuous parameter share: priors, likelihood and posterior."""
