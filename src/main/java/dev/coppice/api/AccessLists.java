package dev.coppice.api;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.DatasetId;
import dev.coppice.common.id.ProjectId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Grants on the wire: a dataset's {@code access}, and a table's IAM {@code bindings}. */
final class AccessLists {

    private static final List<String> MEMBERS =
            List.of("userByEmail", "groupByEmail", "domain", "specialGroup", "iamMember");

    private AccessLists() {}

    static List<Grant> read(JsonNode access) {
        return access.valueStream().map(AccessLists::grant).toList();
    }

    private static Grant grant(JsonNode entry) {
        List<String> named = Stream.concat(MEMBERS.stream(), Stream.of("view", "routine", "dataset"))
                .filter(field -> entry.path(field).isObject()
                        ? !entry.get(field).isEmpty()
                        : !Wire.text(entry, field).isEmpty())
                .toList();
        if (named.size() != 1) {
            throw CoppiceException.invalid("An access entry must have exactly one of " + String.join(", ", MEMBERS)
                    + ", view, routine and dataset");
        }
        String field = named.get(0);
        JsonNode value = entry.get(field);
        Grant grant = switch (field) {
            case "view" -> Grant.toView(datasetOf(value).table(Wire.required(value, "tableId")));
            case "routine" ->
                Grant.toRoutine(
                        Wire.text(entry, "role").isEmpty() ? null : role(entry),
                        new RoutineId(
                                datasetOf(value).project(),
                                datasetOf(value).dataset(),
                                Wire.required(value, "routineId")));
            case "dataset" -> Grant.toViewsOf(datasetOf(value.path("dataset")));
            case "userByEmail" -> Grant.toEmail(role(entry), value.asString());
            case "groupByEmail" -> Grant.parse(role(entry), Grant.GROUP + value.asString());
            case "domain" -> Grant.parse(role(entry), Grant.DOMAIN + value.asString());
            case "specialGroup" -> Grant.parse(role(entry), Grant.SPECIAL_GROUP + value.asString());
            default -> Grant.parse(role(entry), value.asString());
        };
        return grant.when(condition(entry));
    }

    private static DatasetId datasetOf(JsonNode reference) {
        return Wire.datasetId(reference, new ProjectId(Wire.required(reference, "projectId")));
    }

    private static Role role(JsonNode entry) {
        return Role.named(Wire.required(entry, "role"));
    }

    private static Grant.@Nullable Condition condition(JsonNode entry) {
        JsonNode condition = entry.path("condition");
        return condition.isEmpty()
                ? null
                : new Grant.Condition(
                        Wire.required(condition, "expression"),
                        Wire.text(condition, "title"),
                        Wire.text(condition, "description"),
                        Wire.text(condition, "location"));
    }

    static ArrayNode write(List<Grant> grants) {
        return Wire.JSON
                .createArrayNode()
                .addAll(grants.stream()
                        .map(grant -> withCondition(entry(grant), grant))
                        .toList());
    }

    private static ObjectNode entry(Grant grant) {
        ObjectNode entry = Wire.object();
        grant.view().ifPresent(view -> entry.set("view", Wire.reference(view)));
        grant.routine().ifPresent(routine -> entry.set("routine", Wire.reference(routine)));
        grant.dataset()
                .ifPresent(dataset -> entry.putObject("dataset")
                        .set("dataset", Wire.reference(dataset))
                        .putArray("targetTypes")
                        .add("VIEWS"));
        if (!entry.isEmpty()) {
            return grant.role().equals(Role.DATA_VIEWER) ? entry : entry.put("role", shortName(grant.role()));
        }
        entry.put("role", shortName(grant.role()));
        return grant.user()
                .map(user -> entry.put("userByEmail", user))
                .or(() -> grant.after(Grant.GROUP).map(group -> entry.put("groupByEmail", group)))
                .or(() -> grant.after(Grant.DOMAIN).map(domain -> entry.put("domain", domain)))
                .or(() -> grant.after(Grant.SPECIAL_GROUP)
                        .filter(group -> !group.equals("allUsers"))
                        .map(group -> entry.put("specialGroup", group)))
                .orElseGet(() -> entry.put("iamMember", iamMember(grant)));
    }

    private static String iamMember(Grant grant) {
        return grant.after(Grant.SPECIAL_GROUP).orElse(grant.member());
    }

    private static ObjectNode withCondition(ObjectNode entry, Grant grant) {
        if (grant.condition() != null) {
            ObjectNode condition = Wire.JSON.valueToTree(grant.condition());
            entry.set("condition", condition.removeIf(value -> value.asString().isEmpty()));
        }
        return entry;
    }

    private static String shortName(Role role) {
        return Stream.of("READER", "WRITER", "OWNER")
                .filter(name -> Role.named(name).equals(role))
                .findFirst()
                .orElse(role.id());
    }

    static List<Grant> readBindings(JsonNode policy) {
        return policy.path("bindings")
                .valueStream()
                .flatMap(binding -> {
                    Role role = role(binding);
                    return Wire.texts(binding.path("members")).stream()
                            .map(member -> Grant.parse(role, member).when(condition(binding)));
                })
                .toList();
    }

    static ObjectNode writeBindings(Policy policy) {
        boolean conditional = policy.grants().stream().anyMatch(grant -> grant.condition() != null);
        ObjectNode resource = Wire.object().put("version", conditional ? 3 : 1);
        Map<JsonNode, ArrayNode> members = new HashMap<>();
        for (Grant grant : policy.grants()) {
            ObjectNode binding =
                    withCondition(Wire.object().put("role", grant.role().id()), grant);
            members.computeIfAbsent(
                            binding,
                            key -> resource.withArrayProperty("bindings")
                                    .addObject()
                                    .setAll(binding)
                                    .putArray("members"))
                    .add(iamMember(grant));
        }
        return Wire.tagged(resource);
    }
}
