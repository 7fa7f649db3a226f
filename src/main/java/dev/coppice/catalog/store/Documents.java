package dev.coppice.catalog.store;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Partitioning;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.Map;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/**
 * Writes and reads the nested values that the catalog keeps in JSON columns. The names of their records' components are
 * therefore part of the stored format, and renaming one needs a migration.
 */
public final class Documents {
    private static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultVisibility(checker -> checker.withVisibility(PropertyAccessor.IS_GETTER, Visibility.NONE))
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .addMixIn(Definition.class, DefinitionKinds.class)
            .addMixIn(Partitioning.class, PartitioningKinds.class)
            .addMixIn(ResourceId.class, ResourceKinds.class)
            .addModule(new SimpleModule().addDeserializer(Type.class, new TypeReader()))
            .build();

    private Documents() {}

    public static String write(Object record) {
        return JSON.writeValueAsString(record);
    }

    public static <T> T read(String document, Class<T> type) {
        return JSON.readValue(document, type);
    }

    public static <K, V> Map<K, V> readMap(String document, Class<K> keys, Class<V> values) {
        return JSON.readValue(document, JSON.getTypeFactory().constructMapType(Map.class, keys, values));
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(Definition.Stored.class),
        @JsonSubTypes.Type(Definition.Clone.class),
        @JsonSubTypes.Type(Definition.Snapshot.class),
        @JsonSubTypes.Type(Definition.View.class),
        @JsonSubTypes.Type(Definition.External.class)
    })
    private interface DefinitionKinds {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
    @JsonSubTypes({@JsonSubTypes.Type(Partitioning.ByTime.class), @JsonSubTypes.Type(Partitioning.ByRange.class)})
    private interface PartitioningKinds {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
    @JsonSubTypes({
        @JsonSubTypes.Type(ProjectId.class),
        @JsonSubTypes.Type(DatasetId.class),
        @JsonSubTypes.Type(TableId.class),
        @JsonSubTypes.Type(RoutineId.class)
    })
    private interface ResourceKinds {}

    private static final class TypeReader extends ValueDeserializer<Type> {
        @Override
        public Type deserialize(JsonParser parser, DeserializationContext context) {
            JsonNode node = context.readTree(parser);
            if (node.isString()) {
                return ScalarType.valueOf(node.asString());
            }
            return node.has("element")
                    ? context.readTreeAsValue(node, ArrayType.class)
                    : context.readTreeAsValue(node, StructType.class);
        }
    }
}
