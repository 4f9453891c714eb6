//go:build linux

package main

// A service is a directory of the project, and a module of its Maven build.
type service struct {
	name, target string
	// source is the file to edit.
	source string
	// The service must answer a POST of request to url with a text that holds answer.
	url, request, answer string
	// reconnect is for Dubbo 3.3.6, which stops answering on a reused HTTP/1.1 connection, on a JVM too.
	reconnect bool
}

var services = []service{
	{
		name: "spring-boot", target: "server", source: "src/main/java/example/Quotes.java",
		url:     "http://127.0.0.1:8080/quotes",
		request: `{"lines":[{"product":"tea","quantity":10,"cents":300}]}`, answer: `{"products":["tea"],"cents":2400}`,
	},
	{
		name: "dubbo", target: "provider", source: "shop/src/main/java/example/provider/Shop.java",
		url:     "http://127.0.0.1:20052/example.api.Orders/place",
		request: `[{"a":[{"product":"tea","quantity":2}]}]`, answer: `"total":6.2`, reconnect: true,
	},
	{
		name: "ledger", target: "ledger", source: "src/main/java/ledger/Ledger.java",
		url:     "http://127.0.0.1:8080/balances",
		request: `{"cents":250,"account":"a"}`, answer: `{"account":"a","cents":250}`,
	},
}

func (s service) label() string { return "//" + s.name + ":" + s.target }
