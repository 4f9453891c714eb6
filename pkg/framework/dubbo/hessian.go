package dubbo

import (
	"slices"

	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const hessianPackage = "com.alibaba.com.caucho.hessian.io."

// hessianHints registers Hessian's tables of serializers, and the handles that travel in place of the
// JDK's values. Where Hessian cannot look up a class of a table, it silently writes it in another form.
func (s *scanner) hessianHints() []*aotv1.Hint {
	var hints []*aotv1.Hint
	for _, entry := range s.path.Entries() {
		for table := range entry.Files("META-INF/dubbo/hessian/") {
			hints = append(hints, resource(table))
			for class, serializer := range s.properties(entry, table) {
				hints = append(hints, reflection(class, &aotv1.TypeAccess{}), extensionHint(serializer))
			}
		}
		for _, name := range entry.Classes(hessianPackage) {
			if class := s.class(name); class != nil && slices.Contains(class.Interfaces, hessianPackage+"HessianHandle") {
				hints = append(hints, s.dataHint(name))
			}
		}
	}
	if len(hints) > 0 {
		// It is built for Java 8, and so reads records by reflection.
		hints = append(hints,
			reflection("java.lang.Class", &aotv1.TypeAccess{Methods: []*aotv1.Method{noArguments("isRecord"), noArguments("getRecordComponents")}}),
			reflection("java.lang.reflect.RecordComponent", &aotv1.TypeAccess{AllPublicMethods: new(true)}))
	}
	return onlyWith(hessianPackage+"SerializerFactory", hints)
}

func noArguments(method string) *aotv1.Method {
	return &aotv1.Method{Name: method, ParameterTypes: &aotv1.TypeList{}}
}
