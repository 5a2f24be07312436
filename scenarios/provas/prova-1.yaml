# `build` skips exams. Make this one with: reportgen exam scenarios/provas/prova-1.yaml -o provas
kind: exam
title: Prova 1
seed: 2027
copies: 6
instructions: Prova individual, com calculadora. Mostre as contas.
questions:
  - scenario: triagem
    draw:
      prevalence: {from: 0.01, to: 0.05, step: 0.005}
      test.sensitivity: [0.8, 0.85, 0.9]
    ask:
      - p_positive
      - {result: ppv, type: choice}
      - npv
      - text: Explique a um paciente por que o valor do item (b) é tão menor que a sensibilidade.
        answer: >
          Só {{ t.prevalence | percent }} das pessoas têm a doença. Os falsos positivos, embora sejam
          {{ t.false_positive_rate | percent }} dos sadios, superam os verdadeiros, e por isso
          $P[D|+] = {{ t.ppv }}$.
        points: 2
        space: 4
  - scenario: sementes
    draw: {n: [40, 50, 60], y: {from: 28, to: 45, step: 1}}
    points: 3
    ask: [estimate, posterior_mean, p_value]
  - text: Mostre que uma priori Beta e uma verossimilhança binomial dão uma posteriori Beta.
    answer: |
      Basta multiplicar e juntar os expoentes:

      $$\theta^{y}(1 - \theta)^{n - y} \cdot \theta^{a - 1}(1 - \theta)^{b - 1} = \theta^{a + y - 1}(1 - \theta)^{b + n - y - 1}$$

      Esse é o núcleo de uma $\Beta(a + y; b + n - y)$.
    points: 2
