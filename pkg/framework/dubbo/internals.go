package dubbo

import (
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/hints"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// internalData are the starts of the names of what Dubbo itself sends, stores in a registry or reads from
// a rule. They are not walked, since their getters lead to the whole framework.
var internalData = []string{
	group + ".metadata.MetadataInfo",
	group + ".metadata.definition.model.",
	group + ".registry.client.DefaultServiceInstance$Endpoint",
	group + ".rpc.cluster.configurator.parser.model.",
	group + ".rpc.cluster.router.condition.config.model.",
	group + ".rpc.cluster.router.mesh.rule.",
	group + ".rpc.cluster.router.tag.model.",
	"com.alibaba.dubbo.rpc.RpcException",
	"org.apache.curator.x.discovery.ServiceType",
	"org.apache.curator.x.discovery.UriSpec",
	hessianPackage + "HessianRemote",
}

const metadataServiceV2 = group + ".metadata.MetadataServiceV2"

// internalAPIs have methods that Dubbo lists or looks up: its built-in services, and a builder whose
// newer options it would take for absent.
var internalAPIs = []string{
	echoService, destroyable, genericService, group + ".metadata.MetadataService", metadataServiceV2,
	"org.apache.curator.framework.CuratorFrameworkFactory$Builder",
}

// internalHints registers what service discovery, the metadata report and routing rules need.
func (s *scanner) internalHints() []*aotv1.Hint {
	var all []*aotv1.Hint
	hasProtobuf := s.path.HasClass("com.google.protobuf.Message")
	for _, entry := range s.path.Entries() {
		for _, prefix := range internalData {
			for _, class := range entry.Classes(prefix) {
				// The protobuf form of MetadataInfo is walked below.
				if !strings.HasPrefix(class, group+".metadata.MetadataInfoV2") {
					// fastjson2 reads the names of a constructor's parameters from the class file.
					all = append(all, s.dataHint(class), resource(classFile(class)))
				}
			}
		}
	}
	for _, api := range internalAPIs {
		if s.path.HasClass(api) && (api != metadataServiceV2 || hasProtobuf) {
			all = append(all, onlyWith(api, append(s.stubHints(api), reflection(api, &aotv1.TypeAccess{AllPublicMethods: new(true)})))...)
		}
	}
	if hasProtobuf {
		walker := hints.NewWalker(s.path, hints.DataBinding)
		walker.AddService(metadataServiceV2)
		all = append(all, s.walk(walker)...)
	}
	return all
}

// stubHints lets Dubbo find the stub that its compiler has generated for an interface, if there is one.
func (s *scanner) stubHints(api string) []*aotv1.Hint {
	name := strings.LastIndexByte(api, '.') + 1
	if stub := api[:name] + "Dubbo" + api[name:] + "Triple"; s.path.HasClass(stub) {
		return []*aotv1.Hint{reflection(stub, &aotv1.TypeAccess{})}
	}
	return nil
}

// dataHint lets a serializer make a class without a constructor, and fill it field by field.
func (s *scanner) dataHint(name string) *aotv1.Hint {
	access := declaredMembers()
	if class := s.class(name); class != nil && class.Flags&(classfile.Abstract|classfile.Enum) == 0 {
		access.UnsafeAllocated = new(true)
	}
	return reflection(name, access)
}
