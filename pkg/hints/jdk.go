package hints

// This file is what the walks know about the JDK, whose classes are not on the class path.

// plainCollections are those that data-binding libraries create through a public constructor.
var plainCollections = []string{
	"java.util.ArrayDeque", "java.util.ArrayList", "java.util.HashMap", "java.util.HashSet", "java.util.Hashtable",
	"java.util.IdentityHashMap", "java.util.LinkedHashMap", "java.util.LinkedHashSet", "java.util.LinkedList",
	"java.util.PriorityQueue", "java.util.Properties", "java.util.Stack", "java.util.TreeMap", "java.util.TreeSet",
	"java.util.Vector", "java.util.concurrent.ConcurrentHashMap", "java.util.concurrent.ConcurrentLinkedQueue",
	"java.util.concurrent.ConcurrentSkipListMap", "java.util.concurrent.ConcurrentSkipListSet",
	"java.util.concurrent.CopyOnWriteArrayList", "java.util.concurrent.CopyOnWriteArraySet",
}

// platformEnums have constants that data-binding libraries read as fields.
var platformEnums = []string{
	"java.math.RoundingMode", "java.time.DayOfWeek", "java.time.Month", "java.time.temporal.ChronoUnit", "java.util.concurrent.TimeUnit",
}

// usualCollections maps an interface to what a field of that type usually holds.
var usualCollections = map[string][]string{
	"java.lang.Iterable":                 {"java.util.Collection"},
	"java.util.Collection":               {"java.util.List", "java.util.Set"},
	"java.util.List":                     {"java.util.ArrayList", "java.util.LinkedList"},
	"java.util.Set":                      {"java.util.HashSet", "java.util.LinkedHashSet", "java.util.TreeSet"},
	"java.util.SortedSet":                {"java.util.TreeSet"},
	"java.util.NavigableSet":             {"java.util.TreeSet"},
	"java.util.Queue":                    {"java.util.Deque"},
	"java.util.Deque":                    {"java.util.ArrayDeque", "java.util.LinkedList"},
	"java.util.Map":                      {"java.util.HashMap", "java.util.LinkedHashMap", "java.util.TreeMap"},
	"java.util.SortedMap":                {"java.util.TreeMap"},
	"java.util.NavigableMap":             {"java.util.TreeMap"},
	"java.util.concurrent.ConcurrentMap": {"java.util.concurrent.ConcurrentHashMap"},
}

// neverWritten are common field types that are not the class of any object in a stream.
var neverWritten = []string{
	"java.io.Serializable", "java.lang.CharSequence", "java.lang.Class", "java.lang.Comparable", "java.lang.Object", "java.lang.Record",
}

// serialForms maps a type to the other classes that a stream names with it: its serializable
// superclasses, its fields' classes, the proxy that replaces it and, for a collection interface, what
// the factory methods return.
var serialForms = map[string]string{
	"java.lang.Byte":    "java.lang.Number",
	"java.lang.Short":   "java.lang.Number",
	"java.lang.Integer": "java.lang.Number",
	"java.lang.Long":    "java.lang.Number",
	"java.lang.Float":   "java.lang.Number",
	"java.lang.Double":  "java.lang.Number",
	"java.lang.Throwable": "java.lang.String java.lang.StackTraceElement[] java.util.ArrayList java.util.Collections$EmptyList " +
		"java.lang.IllegalArgumentException java.lang.IllegalStateException",
	"java.lang.StringBuilder":           "char[]",
	"java.lang.StringBuffer":            "char[]",
	"java.lang.invoke.SerializedLambda": "java.lang.Object[] java.lang.String",
	"java.math.BigDecimal":              "java.math.BigInteger",
	"java.math.BigInteger":              "java.lang.Number byte[]",
	"java.math.RoundingMode":            "java.lang.Enum",
	"java.sql.Date":                     "java.util.Date",
	"java.sql.Time":                     "java.util.Date",
	"java.sql.Timestamp":                "java.util.Date",
	"java.time.DayOfWeek":               "java.lang.Enum",
	"java.time.Month":                   "java.lang.Enum",
	"java.time.ZoneId":                  "java.time.ZoneRegion java.time.ZoneOffset",
	"java.time.temporal.ChronoUnit":     "java.lang.Enum",

	"java.util.List": "java.util.Arrays$ArrayList java.util.Collections$EmptyList java.util.Collections$SingletonList " +
		"java.util.Collections$UnmodifiableCollection java.util.Collections$UnmodifiableList " +
		"java.util.Collections$UnmodifiableRandomAccessList java.util.ImmutableCollections$List12 " +
		"java.util.ImmutableCollections$ListN java.util.CollSer java.lang.Object[] java.lang.String[]",
	"java.util.Set": "java.util.Collections$EmptySet java.util.Collections$SingletonSet java.util.Collections$UnmodifiableCollection " +
		"java.util.Collections$UnmodifiableSet java.util.ImmutableCollections$Set12 java.util.ImmutableCollections$SetN java.util.CollSer",
	"java.util.Map": "java.util.Collections$EmptyMap java.util.Collections$SingletonMap java.util.Collections$UnmodifiableMap " +
		"java.util.ImmutableCollections$Map1 java.util.ImmutableCollections$MapN java.util.CollSer",
	"java.util.BitSet":        "long[]",
	"java.util.EnumSet":       "java.util.RegularEnumSet java.util.JumboEnumSet java.util.EnumSet$SerializationProxy java.lang.Enum[]",
	"java.util.LinkedHashMap": "java.util.HashMap",
	"java.util.LinkedHashSet": "java.util.HashSet",
	"java.util.Properties":    "java.util.Hashtable",
	"java.util.Stack":         "java.util.Vector",
	"java.util.Vector":        "java.lang.Object[]",

	"java.util.concurrent.ConcurrentHashMap":    "java.util.concurrent.ConcurrentHashMap$Segment[] java.util.concurrent.locks.ReentrantLock",
	"java.util.concurrent.TimeUnit":             "java.lang.Enum",
	"java.util.concurrent.atomic.AtomicInteger": "java.lang.Number",
	"java.util.concurrent.atomic.AtomicLong":    "java.lang.Number",
	"java.util.concurrent.locks.ReentrantLock": "java.util.concurrent.locks.ReentrantLock$Sync java.util.concurrent.locks.ReentrantLock$NonfairSync " +
		"java.util.concurrent.locks.AbstractQueuedSynchronizer java.util.concurrent.locks.AbstractOwnableSynchronizer",
}
