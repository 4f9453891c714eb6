package nativeimage

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/metadata"
	"github.com/rules-aot/rules_aot/pkg/report"
)

// sizeArguments make the builder list the size of each method and of each type's objects. They only
// read what it has built. Of its other lists, none is in both GraalVM 21 and 25 and names packages.
var sizeArguments = []string{
	"-H:+DashboardCode", "-H:+DashboardHeap", "-H:+DashboardJson", "-H:-DashboardBgv",
	"-H:DashboardDump=" + outputDir + "/" + strings.TrimSuffix(sizesFile, ".dump"),
}

var (
	// sizesFailed finds a builder that lacks those options, or that failed in their code.
	sizesFailed  = regexp.MustCompile(`(?m)^Error: .*Dashboard|\bat \S*com\.oracle\.svm\.hosted\.dashboard\.`)
	hiddenSuffix = regexp.MustCompile(`\..*;`)
	// byteArrayUse is a row of the ten largest types, the only place that tells byte arrays apart.
	byteArrayUse = regexp.MustCompile(`(\d{1,4}[.,]\d\d)([kMG])B byte\[\] for (code metadata|reflection metadata|java\.lang\.String|graph encodings)`)
)

// listsSizes is false if the user asks for such a list, which our options would move or spoil.
func (r Request) listsSizes() bool {
	return !slices.ContainsFunc(r.Options.ExtraArgs, func(arg string) bool {
		return strings.HasPrefix(arg, "-H:") && strings.Contains(arg, "Dashboard")
	})
}

// statistics is what we use of statisticsFile.
type statistics struct {
	General struct {
		Version string `json:"vendor_version"`
	} `json:"general_info"`
	Image struct {
		Code struct{ Bytes report.Bytes } `json:"code_area"`
		Heap struct {
			Bytes     report.Bytes
			Resources struct{ Bytes report.Bytes }
		} `json:"image_heap"`
	} `json:"image_details"`
	Usage struct {
		Seconds float64 `json:"total_secs"`
		Memory  struct {
			Peak report.Bytes `json:"peak_rss_bytes"`
		}
	} `json:"resource_usage"`
}

// sizeLists is what we use of sizesFile.
type sizeLists struct {
	Code struct {
		Methods []namedSize `json:"code-size"`
	} `json:"code-breakdown"`
	Heap struct {
		Types []namedSize `json:"heap-size"`
	} `json:"heap-breakdown"`
}

type namedSize struct {
	Name string
	Size report.Bytes
}

// readJSON returns the zero value for a file that is missing or damaged: the report then says less.
func readJSON[T any](path string) (value T) {
	if content, err := os.ReadFile(path); err != nil || json.Unmarshal(content, &value) != nil {
		return *new(T)
	}
	return value
}

// measure writes the report of the image in out, from the builder's files there and its output.
func (r Request) measure(ctx context.Context, out, output string, major int) error {
	stated := readJSON[statistics](filepath.Join(out, statisticsFile))
	lists := readJSON[sizeLists](filepath.Join(out, sizesFile))
	figures := report.Figures{
		CodeArea:   stated.Image.Code.Bytes,
		Heap:       stated.Image.Heap.Bytes,
		Resources:  stated.Image.Heap.Resources.Bytes,
		Code:       sumBy(lists.Code.Methods, declaringClass),
		Objects:    sumBy(lists.Heap.Types, typeName),
		ByteArrays: byteArrayUses(output, major),
	}
	measured, err := report.Measure(ctx, filepath.Join(out, r.imageFile()), figures, r.ClassPath.ForRelease(major), r.Manifest)
	if err != nil {
		return err
	}
	measured.Name, measured.GraalVM = r.imageFile(), stated.General.Version
	measured.PeakMemory = max(0, stated.Usage.Memory.Peak)
	for line := range strings.Lines(output) {
		if phase, ok := ParsePhase(line); ok {
			measured.Phases = append(measured.Phases, report.Phase{Name: phase.Name, Seconds: phase.Seconds})
		}
	}
	if between := math.Round((stated.Usage.Seconds-measured.Seconds())*10) / 10; between > 0 {
		measured.Phases = append(measured.Phases, report.Phase{Name: "Outside the phases", Seconds: between})
	}
	return measured.Save(filepath.Join(out, report.FileName))
}

func sumBy(list []namedSize, key func(string) string) map[string]report.Bytes {
	sums := map[string]report.Bytes{}
	for _, item := range list {
		sums[key(item.Name)] += item.Size
	}
	return sums
}

// declaringClass takes a method such as "a.B.run(int, String) void".
func declaringClass(method string) string {
	name, _, _ := strings.Cut(method, "(")
	return name[:max(0, strings.LastIndexByte(name, '.'))]
}

// typeName takes a descriptor such as "[La/B;", or "La/B.0x1f;" for a hidden class.
func typeName(descriptor string) string {
	plain := strings.ReplaceAll(hiddenSuffix.ReplaceAllString(descriptor, ";"), "/", ".")
	return strings.TrimSuffix(metadata.TypeName("["+plain), "[]")
}

func byteArrayUses(output string, major int) map[string]report.Bytes {
	kilo := 1000.0
	if major < 25 {
		kilo = 1024
	}
	uses := map[string]report.Bytes{}
	for _, row := range byteArrayUse.FindAllStringSubmatch(output, -1) {
		use := strings.Replace(row[3], "java.lang.String", "text of strings", 1)
		uses[use] = report.Bytes(math.Round(decimal(row[1]) * math.Pow(kilo, float64(1+strings.Index("kMG", row[2])))))
	}
	return uses
}
