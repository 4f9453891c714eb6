//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/pkg/report"
)

const (
	markup = `</script><img src=x onerror=alert(1)><!--{{style}}&amp;"'#in=%`

	pageTrail   = `[...document.querySelectorAll('#trail button')].map(step => step.textContent).join(' > ')`
	pageRows    = `[...document.querySelectorAll('.row > .name:first-child')].map(name => name.firstChild.data).join(' ')`
	pageStatus  = `document.querySelector('#status').textContent`
	pageFocused = `(document.activeElement.ariaLabel ?? document.activeElement.firstChild.textContent).split(/ in |: /)[0]`
)

func whole(name string, parts ...*report.Part) *report.Part {
	part := &report.Part{Name: name, Parts: parts}
	for _, inner := range parts {
		part.Sizes = part.Plus(inner.Sizes)
	}
	return part
}

func leaf(name string, sizes report.Sizes) *report.Part {
	return &report.Part{Name: name, Sizes: sizes.Plus(report.Sizes{})}
}

func openPage(t *testing.T, r *report.Report) *browser {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report.html")
	succeed(t, atomicfile.Write(file, 0o644, r.WriteHTML))
	b := newBrowser(t)
	b.open(file)
	return b
}

func shopReport() *report.Report {
	return &report.Report{
		Phases: []report.Phase{{Name: "Initializing", Seconds: 1}, {Name: "Performing analysis", Seconds: 3}},
		Part: *whole("shop",
			whole("json.jar",
				whole("org.json", leaf("Parser", report.Sizes{Code: 3000}), leaf("Writer", report.Sizes{Code: 1000, Heap: 1000})),
				whole("schemas/", leaf("order.json", report.Sizes{Resources: 1000}))),
			whole("app.jar", whole("shop", leaf("Order", report.Sizes{Code: 3000}))),
			whole("(rest of the file)", leaf("(C code)", report.Sizes{Other: 1000}))),
	}
}

func TestPageWithAMouse(t *testing.T) {
	b := openPage(t, shopReport())
	b.want(pageStatus, "3 parts, 10.0 kB, 100.0% of the file")
	b.want(`[...document.querySelectorAll('#map > button')].map(tile => (tile.offsetWidth * tile.offsetHeight / (map.offsetWidth * map.offsetHeight)).toFixed(2))`, "0.60,0.30,0.10")
	b.want(`document.querySelector('#phases tr:last-child').innerText.trim()`, "Performing analysis\t3.0 s\t75.0%")

	b.click("#map > button")
	b.want(pageTrail, "shop > json.jar")
	b.click(".row")
	b.want(pageRows, "Parser Writer")
	b.click("#map > button:nth-child(2)")
	b.want(`document.querySelector('#detail').textContent`, "org.json.Writer in json.jar: 2.0 kB, 20.0% of the file · code 1.0 kB, image heap 1.0 kB")
	b.call("Page.reload", params{}, nil)
	b.until(func(message browserMessage) bool { return message.Method == "Page.loadEventFired" })
	b.want(pageTrail, "shop > json.jar > org.json")
	b.text(`new Promise(done => { addEventListener('hashchange', done); history.back(); })`)
	b.want(pageTrail, "shop > json.jar")
	b.click("#trail button")
	b.want(pageTrail, "shop")

	b.click("label:has([value=resources])")
	b.want(pageStatus, "1 part, 1.0 kB, 10.0% of the file")

	const background = `getComputedStyle(document.body).backgroundColor`
	b.prefer("light")
	light := b.text(background)
	if b.prefer("dark"); b.text(background) == light {
		t.Error("the page has no dark colours")
	}
	b.resize(400, 800)
	b.want(`document.documentElement.scrollWidth <= innerWidth && map.firstChild.offsetWidth === map.offsetWidth`, "true")
}

func TestPageWithAKeyboard(t *testing.T) {
	b := openPage(t, shopReport())
	b.press("Tab", "Tab", "Tab", "Tab")
	b.want(pageFocused, "json.jar")
	b.press("ArrowRight")
	b.want(pageFocused, "app.jar")
	b.press("Enter", "Enter")
	b.want(pageTrail, "shop > app.jar > shop")
	b.want(pageFocused, "shop.Order")
	b.press("Escape", "Escape")
	b.want(pageTrail, "shop")
	b.want(pageFocused, "app.jar")
	b.press("Tab", "ArrowDown", "ArrowDown")
	b.want(pageFocused, "(rest of the file)")

	b.press("/", "o", "R", "d")
	b.want(pageRows, "Order order.json")
	b.want(pageStatus, "2 matches, 4.0 kB, 40.0% of the file")
	b.press("ArrowDown", "ArrowDown", "Enter")
	b.want(pageTrail, "shop > json.jar > schemas/")
	b.want(pageFocused, "order.json")
	b.press("/", "Escape")
	b.enter("json.Wri")
	b.want(pageRows, "Writer")
	b.enter("x")
	b.want(`map.textContent`, "Nothing here matches.")
	b.press("Escape")
	b.want(pageStatus, "3 parts, 10.0 kB, 100.0% of the file")
}

func TestPageKeepsMarkupAsText(t *testing.T) {
	r := &report.Report{
		GraalVM: markup, Notes: []string{markup}, Phases: []report.Phase{{Name: markup, Seconds: 1}},
		Part: *whole(markup, whole(markup, whole(markup, leaf(markup, report.Sizes{Code: 1})))),
	}
	r.Parts[0].Kind, r.Parts[0].Coordinates = "constructor", markup
	b := openPage(t, r)
	b.screenshot("markup")
	b.want(`document.title`, markup+": 1 B")
	b.want(`document.querySelectorAll('.badge').length`, "0")
	b.click(".row")
	b.click(".row")
	b.want(pageTrail, markup+" > "+markup+" > "+markup)
	for _, selector := range []string{"#name", "#notes li", "#phases th", ".row .name", ".title"} {
		b.want(`document.querySelector('`+selector+`').textContent`, markup)
	}
	b.press("/")
	b.enter(markup)
	b.want(pageStatus, "1 match, 1 B, 100.0% of the file")
	b.want(`document.querySelectorAll('img, script').length`, "2")
}

// TestPageOfManyClasses checks that the window, and not the report, bounds what the page draws.
func TestPageOfManyClasses(t *testing.T) {
	for _, classes := range []int{30_000, 300_000} {
		var jars []*report.Part
		for jar := range classes / 300 {
			var packages []*report.Part
			for pkg := range 15 {
				var parts []*report.Part
				for class := range 20 {
					parts = append(parts, leaf(fmt.Sprint("Class", class), report.Sizes{Code: report.Bytes(100 + 4e6/(1+jar)/(1+pkg)/(1+class))}))
				}
				packages = append(packages, whole(fmt.Sprintf("org.library%d.package%d", jar, pkg), parts...))
			}
			jars = append(jars, whole(fmt.Sprintf("library%d.jar", jar), packages...))
		}
		b := openPage(t, &report.Report{Part: *whole("large", jars...)})
		const bounded = `document.querySelectorAll('*').length < 10000`
		b.want(bounded, "true")
		b.press("/")
		b.enter("class1")
		b.want(pageStatus+`.split(' ')[0].replace(',', '')`, fmt.Sprint(classes/20*11))
		b.want(bounded, "true")
		b.text(`document.querySelector('.more').focus()`)
		b.press("Enter")
		b.want(`document.querySelectorAll('.row:not(.more)').length`, "200")
	}
}
