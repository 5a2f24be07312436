# yaml-language-server: $schema=.vscode/reportgen.schema.json
title: Meu curso de inferência bayesiana
# authors: [Seu nome]
# institution: Sua universidade
# term: 2027/1
# logo: logo.png
accent: "#17456e"
language: pt-BR
