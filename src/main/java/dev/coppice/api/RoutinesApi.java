package dev.coppice.api;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.metadata.RequestFields;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.User;
import dev.coppice.resource.RoutineService;
import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@RestController
@RequestMapping(Wire.ROOT + "/datasets/{dataset}/routines")
final class RoutinesApi {
    private final RoutineService routines;

    RoutinesApi(RoutineService routines) {
        this.routines = routines;
    }

    @GetMapping
    ObjectNode list(User user, DatasetId dataset, @RequestParam(defaultValue = "") String filter, ListPage page) {
        if (!filter.matches("(routineType:(SCALAR_FUNCTION|TABLE_VALUED_FUNCTION|AGGREGATE_FUNCTION|PROCEDURE))?")) {
            throw Wire.invalidValue("filter", filter);
        }
        Stream<Routine> shown = routines.list(user, dataset).stream()
                .filter(routine -> filter.isEmpty() || filter.equals("routineType:" + routine.kind()));
        return page.of("routineList", "routines", shown, routine -> routine.id().routine(), RoutinesApi::describe);
    }

    @PostMapping
    ObjectNode insert(User user, DatasetId dataset, @RequestBody JsonNode body) {
        RequestFields.check("Routine", body);
        Wire.checkInside(dataset, body.path("routineReference"));
        RoutineId id = dataset.routine(Wire.required(body.path("routineReference"), "routineId"));
        return describe(routines.create(user, read(id, body)));
    }

    @GetMapping("/{routine}")
    ObjectNode get(User user, RoutineId id) {
        return describe(routines.get(user, id));
    }

    @PutMapping("/{routine}")
    ObjectNode update(
            User user,
            RoutineId id,
            @RequestBody JsonNode body,
            @RequestHeader(name = "If-Match", required = false) @Nullable String ifMatch) {
        RequestFields.check("Routine", body);
        return describe(routines.update(user, read(id, body), current -> Wire.checkEtag(ifMatch, describe(current))));
    }

    @DeleteMapping("/{routine}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(User user, RoutineId id, @RequestHeader(name = "If-Match", required = false) @Nullable String ifMatch) {
        routines.delete(user, id, current -> Wire.checkEtag(ifMatch, describe(current)));
    }

    private static Routine read(RoutineId id, JsonNode resource) {
        Routine.Kind kind = Wire.choice(resource, "routineType", Routine.Kind.SCALAR_FUNCTION);
        List<Routine.Parameter> parameters = resource.path("arguments")
                .valueStream()
                .map(argument -> new Routine.Parameter(
                        Wire.required(argument, "name"),
                        Wire.text(argument, "argumentKind").equalsIgnoreCase("ANY_TYPE")
                                ? null
                                : type(argument.path("dataType")),
                        kind == Routine.Kind.AGGREGATE_FUNCTION && !Wire.flag(argument, "isAggregate", true)
                                ? Routine.Mode.NOT_AGGREGATE
                                : Wire.choice(argument, "mode", Routine.Mode.IN)))
                .toList();
        Type returned = resource.hasNonNull("returnType") ? type(resource.get("returnType")) : null;
        if (resource.hasNonNull("returnTableType")) {
            returned = struct(resource.at("/returnTableType/columns"));
        }
        return new Routine(
                id,
                kind,
                parameters,
                returned,
                Wire.required(resource, "definitionBody"),
                Wire.text(resource, "description"),
                Instant.EPOCH,
                Instant.EPOCH);
    }

    private static Type type(JsonNode type) {
        String kind = Wire.required(type, "typeKind");
        return switch (kind) {
            case "ARRAY" -> new ArrayType(type(type.path("arrayElementType")));
            case "STRUCT" -> struct(type.at("/structType/fields"));
            default -> ScalarType.named(kind).orElseThrow(() -> CoppiceException.notSupported("The type " + kind));
        };
    }

    private static StructType struct(JsonNode fields) {
        return new StructType(fields.valueStream()
                .map(field -> new StructType.Field(Wire.text(field, "name"), type(field.path("type"))))
                .toList());
    }

    private static ObjectNode describe(Routine routine) {
        ObjectNode resource = Wire.object()
                .set("routineReference", Wire.reference(routine.id()))
                .put("routineType", routine.kind().name())
                .put("language", "SQL")
                .put("definitionBody", routine.body())
                .put("creationTime", Wire.millis(routine.created()))
                .put("lastModifiedTime", Wire.millis(routine.modified()));
        if (!routine.description().isEmpty()) {
            resource.put("description", routine.description());
        }
        for (Routine.Parameter parameter : routine.parameters()) {
            ObjectNode argument =
                    resource.withArrayProperty("arguments").addObject().put("name", parameter.name());
            if (routine.kind() == Routine.Kind.PROCEDURE) {
                argument.put("mode", parameter.mode().name());
            } else if (parameter.mode() == Routine.Mode.NOT_AGGREGATE) {
                argument.put("isAggregate", false);
            }
            if (parameter.type() == null) {
                argument.put("argumentKind", "ANY_TYPE");
            } else {
                argument.set("dataType", describe(parameter.type()));
            }
        }
        if (routine.kind() == Routine.Kind.TABLE_VALUED_FUNCTION
                && routine.returnType() instanceof StructType columns) {
            resource.putObject("returnTableType").set("columns", fieldsOf(columns));
        } else if (routine.returnType() != null) {
            resource.set("returnType", describe(routine.returnType()));
        }
        return Wire.tagged(resource);
    }

    private static ObjectNode describe(Type type) {
        if (type instanceof ArrayType array) {
            return Wire.object().put("typeKind", "ARRAY").set("arrayElementType", describe(array.element()));
        }
        if (type instanceof StructType struct) {
            return Wire.object()
                    .put("typeKind", "STRUCT")
                    .set("structType", Wire.object().set("fields", fieldsOf(struct)));
        }
        return Wire.object().put("typeKind", type.sql());
    }

    private static ArrayNode fieldsOf(StructType struct) {
        return Wire.JSON
                .createArrayNode()
                .addAll(struct.fields().stream()
                        .map(field -> Wire.object().put("name", field.name()).set("type", describe(field.type())))
                        .toList());
    }
}
