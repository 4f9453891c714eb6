package callsite

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// rule examines one call into the JDK or a library.
type rule func(*analysis, call, trail)

// ruleFor returns nil for a method that makes no dynamic access.
func ruleFor(ref *classfile.Ref) rule {
	is := func(names ...string) bool { return slices.Contains(names, ref.Name) }
	switch class := ref.Class; {
	case class == "java.lang.Class":
		return classRule(ref.Name)
	case strings.HasSuffix(class, "ClassLoader") && strings.HasPrefix(class, "java."):
		if is("loadClass") {
			return (*analysis).forName
		}
		if is("getResource", "getResourceAsStream", "getResources", "resources", "getSystemResource", "getSystemResourceAsStream", "getSystemResources") {
			return (*analysis).openResource
		}
	case class == "org.springframework.core.io.ClassPathResource" && is(constructor) && !strings.Contains(ref.Descriptor, "/Class;"),
		class == "com.google.common.io.Resources" && is("getResource") && !strings.Contains(ref.Descriptor, "/Class;"):
		return (*analysis).openResource
	case class == "org.springframework.util.ClassUtils" && is("forName", "resolveClassName"):
		return (*analysis).forName
	case class == "org.springframework.beans.BeanUtils" && is("copyProperties"):
		return (*analysis).copyProperties
	case class == "java.util.ResourceBundle" && is("getBundle"):
		return (*analysis).getBundle
	case class == "java.lang.reflect.Proxy" && is("newProxyInstance", "getProxyClass"):
		return (*analysis).newProxy
	case strings.HasPrefix(class, "java.util.concurrent.atomic.") && is("newUpdater"):
		return (*analysis).newUpdater
	case class == "java.io.ObjectOutputStream" && is("writeObject", "writeUnshared"):
		return (*analysis).writeObject
	case class == "java.io.ObjectInputStream" && is("readObject", "readUnshared"):
		return (*analysis).readObject
	case class == "java.io.ObjectInputFilter$Config" && is("createFilter"):
		return (*analysis).createFilter
	case libraryOf(class) != "":
		return bindingRule(ref)
	case strings.HasPrefix(class, "org.springframework.web.") && slices.Contains(httpClients, class[strings.LastIndexByte(class, '.')+1:]):
		return httpRule(ref)
	}
	return nil
}

func classRule(method string) rule {
	switch method {
	case "forName":
		return (*analysis).forName
	case "newInstance":
		return (*analysis).newInstance
	case "getConstructor", "getDeclaredConstructor", "getMethod", "getDeclaredMethod", "getField", "getDeclaredField":
		return (*analysis).lookUpMember
	case "getConstructors", "getDeclaredConstructors", "getMethods", "getDeclaredMethods", "getFields", "getDeclaredFields", "getRecordComponents":
		return (*analysis).listMembers
	case "getResource", "getResourceAsStream":
		return (*analysis).openResourceOfClass
	}
	return nil
}

// library is a way to turn objects into data and back. Its value is its name in messages.
type library string

const (
	jackson       library = "Jackson"
	gson          library = "Gson"
	fastjson      library = "fastjson2"
	serialization library = "Java serialization"
)

// libraryOf returns the library that a class belongs to, or "".
func libraryOf(class string) library {
	switch {
	case strings.HasPrefix(class, "com.fasterxml.jackson."), strings.HasPrefix(class, "tools.jackson."),
		class == "org.springframework.http.converter.json.Jackson2ObjectMapperBuilder":
		return jackson
	case strings.HasPrefix(class, "com.google.gson."):
		return gson
	case strings.HasPrefix(class, "com.alibaba.fastjson2."):
		return fastjson
	}
	return ""
}

var (
	// readers make objects of the types that they are given, and writers describe the Object that they are given.
	readers = map[library][]string{
		jackson:  strings.Fields("readValue readValues readValueAs readValuesAs readerFor readerForListOf readerForArrayOf readerForMapOf treeToValue readTreeAsValue convertValue"),
		gson:     strings.Fields("fromJson"),
		fastjson: strings.Fields("parseObject parseArray to toJavaObject toJavaList toList getObject getList"),
	}
	writers = map[library][]string{
		jackson:  strings.Fields("writeValue writeValueAsString writeValueAsBytes valueToTree convertValue writeObject writePOJO writeObjectField writePOJOField writePOJOProperty"),
		gson:     strings.Fields("toJson toJsonTree"),
		fastjson: strings.Fields("toJSONString toJSONBytes toJSON toBytes writeTo from"),
	}
	// adapters take over for the type that they are given.
	adapters = strings.Fields(`addSerializer addDeserializer addValueInstantiator addAbstractTypeMapping registerTypeAdapter
		registerTypeHierarchyAdapter register registerIfAbsent serializerByType deserializerByType`)
	mixers = strings.Fields("addMixIn addMixInAnnotations setMixInAnnotation mixIn")
	// factories may take over for any type, and filters change which members count.
	factories = strings.Fields(`registerTypeAdapterFactory setSerializerFactory setSerializerModifier setDeserializerModifier
		addSerializers addDeserializers addValueInstantiators addBeanSerializerModifier addBeanDeserializerModifier
		addSerializerModifier addDeserializerModifier setAnnotationIntrospector annotationIntrospector
		serializersByType deserializersByType`)
	filters = strings.Fields(`setVisibility visibility changeDefaultVisibility setDefaultVisibility setFilterProvider setMixIns setExclusionStrategies
		addSerializationExclusionStrategy addDeserializationExclusionStrategy excludeFieldsWithoutExposeAnnotation excludeFieldsWithModifiers
		mixIns filters configOverride withConfigOverride writerWithView readerWithView withView`)
)

func bindingRule(ref *classfile.Ref) rule {
	with := libraryOf(ref.Class)
	reads, writes := slices.Contains(readers[with], ref.Name), slices.Contains(writers[with], ref.Name)
	switch {
	case reads || writes:
		return func(a *analysis, c call, t trail) { a.bind(c, t, with, reads, writes) }
	case slices.Contains(adapters, ref.Name) && !strings.HasSuffix(ref.Class, "ObjectMapper"):
		return (*analysis).adapt
	case slices.Contains(mixers, ref.Name):
		return (*analysis).mixIn
	case slices.Contains(factories, ref.Name):
		return func(a *analysis, _ call, _ trail) { a.replaced[with] = true }
	case slices.Contains(filters, ref.Name):
		return func(a *analysis, _ call, _ trail) { a.filtered[with] = true }
	}
	return nil
}

var httpClients = strings.Fields(`RestTemplate RestOperations RestClient$ResponseSpec RestClient$RequestBodySpec
	RestClient$RequestBodyUriSpec WebClient$ResponseSpec WebClient$RequestBodySpec WebClient$RequestBodyUriSpec ClientResponse`)

// httpRule is for Spring's HTTP clients, which prefer Jackson to Gson.
func httpRule(ref *classfile.Ref) rule {
	sends := strings.Contains(ref.Class, "$RequestBody")
	if sends && ref.Name != "body" && ref.Name != "bodyValue" || !strings.Contains(ref.Descriptor, "Ljava/lang/Object;") &&
		!strings.Contains(ref.Descriptor, "Ljava/lang/Class;") && !strings.Contains(ref.Descriptor, "TypeReference;") {
		return nil
	}
	return func(a *analysis, c call, t trail) {
		switch {
		case a.path.HasClass("com.fasterxml.jackson.databind.ObjectMapper") || a.path.HasClass("tools.jackson.databind.ObjectMapper"):
			a.bind(c, t, jackson, !sends, true)
		case a.path.HasClass("com.google.gson.Gson"):
			a.bind(c, t, gson, !sends, true)
		}
	}
}
