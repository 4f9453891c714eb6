package spring

import (
	"context"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hierarchy"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/hints"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	cacheInterceptor = "org.springframework.cache.interceptor.CacheInterceptor"
	redisCache       = "org.springframework.data.redis.cache.RedisCache"
)

// cacheHints registers what cached methods take and return: expressions such as "#book.id" read its
// properties, and a Redis cache stores results with Java serialization.
func cacheHints(ctx context.Context, path *classpath.Path, beans []bean) ([]*aotv1.Hint, error) {
	if !slices.Contains(beans, bean{class: cacheInterceptor}) {
		return nil, nil
	}
	bound, serialized := hints.NewWalker(path, hints.DataBinding), hints.NewWalker(path, hints.Serialization)
	for _, bean := range beans {
		if strings.HasPrefix(bean.class, "org.springframework.") {
			continue
		}
		class, _, _ := strings.Cut(bean.class, "$$SpringCGLIB$$")
		family, err := hierarchy.Read(path, class)
		if err != nil {
			return nil, err
		}
		for _, method := range cachedMethods(family) {
			bound.AddMethod(method)
			if t, err := method.MethodType(); err == nil && path.HasClass(redisCache) {
				serialized.AddType(t.Result)
			}
		}
	}
	return walk(ctx, bound, serialized)
}

func cachedMethods(family hierarchy.Family) (methods []classfile.Member) {
	isCaching := func(a classfile.Annotation) bool {
		name, isSprings := strings.CutPrefix(a.Type, "org.springframework.cache.annotation.")
		return isSprings && slices.Contains([]string{"Cacheable", "CachePut", "CacheEvict", "Caching"}, name)
	}
	for _, class := range family.Classes {
		allCached := slices.ContainsFunc(class.Annotations, isCaching)
		for _, method := range class.Methods {
			if slices.ContainsFunc(method.Annotations, isCaching) || allCached && method.Flags.Has(classfile.Public) && method.Name != "<init>" {
				methods = append(methods, method)
			}
		}
	}
	return methods
}
