package dev.coppice.api;

import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Grant;
import dev.coppice.metadata.Policy;
import dev.coppice.metadata.Role;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Grants on the wire: a dataset's {@code access}, and a table's IAM {@code bindings}. */
final class AccessLists {

    private AccessLists() {}

    static List<Grant> read(JsonNode access) {
        return access.valueStream().map(AccessLists::grant).toList();
    }

    private static Grant grant(JsonNode entry) {
        if (entry.hasNonNull("view")) {
            JsonNode view = entry.get("view");
            return Grant.toView(Wire.tableId(view, new ProjectId(Wire.required(view, "projectId"))));
        }
        Role role = Role.named(Wire.required(entry, "role"));
        if (entry.hasNonNull("userByEmail")) {
            return Grant.toUser(role, Wire.required(entry, "userByEmail"));
        }
        return Grant.parse(role, Wire.required(entry, entry.hasNonNull("specialGroup") ? "specialGroup" : "iamMember"));
    }

    static ArrayNode write(List<Grant> grants) {
        ArrayNode access = Wire.JSON.createArrayNode();
        for (Grant grant : grants) {
            ObjectNode entry = access.addObject();
            if (grant.view().isPresent()) {
                entry.set("view", Wire.reference(grant.view().get()));
            } else {
                entry.put("role", shortName(grant.role()));
                grant.user()
                        .ifPresentOrElse(
                                user -> entry.put("userByEmail", user),
                                () -> entry.put("specialGroup", "allAuthenticatedUsers"));
            }
        }
        return access;
    }

    private static String shortName(Role role) {
        return Stream.of("READER", "WRITER", "OWNER")
                .filter(name -> Role.named(name) == role)
                .findFirst()
                .orElse(role.id());
    }

    static List<Grant> readBindings(JsonNode policy) {
        return policy.path("bindings")
                .valueStream()
                .flatMap(binding -> {
                    Role role = Role.named(Wire.required(binding, "role"));
                    return Wire.texts(binding.path("members")).stream().map(member -> Grant.parse(role, member));
                })
                .toList();
    }

    static ObjectNode writeBindings(Policy policy) {
        ObjectNode resource = Wire.object().put("version", 1);
        Map<Role, ArrayNode> members = new TreeMap<>();
        for (Grant grant : policy.grants()) {
            members.computeIfAbsent(
                            grant.role(),
                            role -> resource.withArrayProperty("bindings")
                                    .addObject()
                                    .put("role", role.id())
                                    .putArray("members"))
                    .add(grant.member().replace("specialGroup:", ""));
        }
        return Wire.tagged(resource);
    }
}
