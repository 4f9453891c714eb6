//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// An image holds only the reachable classes of a jar.
const packagesPerJar, classesPerPackage = 5, 10

type reportPart struct {
	Name  string       `json:"name"`
	Size  int          `json:"size"`
	Code  int          `json:"code"`
	Parts []reportPart `json:"parts,omitempty"`
}

func (p *reportPart) add(inner reportPart) {
	p.Parts, p.Size, p.Code = append(p.Parts, inner), p.Size+inner.Size, p.Code+inner.Code
}

// writeReport writes VERSION.json, in which every size depends on the version. It holds one jar at
// a time, since Linux counts this process's peak memory for the commands that it starts.
func writeReport(jars, version int) error {
	file, err := os.Create(filepath.Join(*dir, fmt.Sprint(version, ".json")))
	if err != nil {
		return err
	}
	w, total := bufio.NewWriter(file), 0
	fmt.Fprint(w, `{"reportFormat": 1, "name": "server", "parts": [`)
	for lib := range jars {
		jar := reportPart{Name: fmt.Sprintf("lib%d-%d.jar", lib, version)}
		for p := range packagesPerJar {
			pkg := reportPart{Name: fmt.Sprintf("org.example.lib%d.part%d", lib, p)}
			for i := range classesPerPackage {
				size := version + 4000/(1+p)/(1+i)
				pkg.add(reportPart{Name: fmt.Sprint("GeneratedClass", i), Size: size, Code: size})
			}
			jar.add(pkg)
		}
		if total += jar.Size; lib > 0 {
			fmt.Fprint(w, ",")
		}
		err = errors.Join(err, json.NewEncoder(w).Encode(jar))
	}
	fmt.Fprintf(w, `], "size": %d, "code": %[1]d}`, total)
	return errors.Join(err, w.Flush(), file.Close())
}
