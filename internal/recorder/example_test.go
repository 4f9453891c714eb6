package recorder_test

import (
	"fmt"
	"log"

	"github.com/rules-aot/rules_aot/internal/recorder"
)

func ExampleRead() {
	// A JVM has run with the Options for this directory.
	recordings, err := recorder.Read("testdata")
	if err != nil {
		log.Fatal(err)
	}
	event := recordings[0].Events[0]
	fmt.Println(event.Stack[1], event.Access)
	fmt.Println(event.Time-recordings[0].Initialized["shop.App"], "ns after its class")
	// Output:
	// shop.App.main(App.java:7) looks up the class shop.Card
	// 100 ns after its class
}
