package dev.coppice.api;

import dev.coppice.common.id.ResourceId;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.RequestFields;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import java.util.List;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code testIamPermissions}, of tables and of routines. */
@RestController
@RequestMapping(Wire.ROOT + "/datasets/{dataset}")
final class PermissionsApi {
    private final PolicyService policies;

    PermissionsApi(PolicyService policies) {
        this.policies = policies;
    }

    @PostMapping("/tables/{table}:testIamPermissions")
    ObjectNode onTable(User user, TableId id, @RequestBody JsonNode body) {
        return test(user, id, body);
    }

    @PostMapping("/routines/{routine}:testIamPermissions")
    ObjectNode onRoutine(User user, RoutineId id, @RequestBody JsonNode body) {
        return test(user, id, body);
    }

    private ObjectNode test(User user, ResourceId resource, JsonNode body) {
        RequestFields.check("TestPermissions", body);
        List<String> held = policies.held(user, resource, Wire.texts(body.path("permissions")));
        return held.isEmpty() ? Wire.object() : Wire.object().set("permissions", Wire.JSON.valueToTree(held));
    }
}
