"""The web app: server-rendered, bound to loopback, with no JavaScript or external assets."""
