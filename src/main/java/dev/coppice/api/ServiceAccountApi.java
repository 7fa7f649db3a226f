package dev.coppice.api;

import dev.coppice.common.id.ProjectId;
import dev.coppice.job.Jobs;
import dev.coppice.metadata.User;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

/** {@code projects.getServiceAccount}. Its domain is a reserved one, so a key that is shared with it reaches nobody. */
@RestController
final class ServiceAccountApi {
    private final Jobs jobs;

    ServiceAccountApi(Jobs jobs) {
        this.jobs = jobs;
    }

    @GetMapping(Wire.ROOT + "/serviceAccount")
    ObjectNode get(User user, ProjectId project) {
        jobs.checkMayRun(user, project);
        return Wire.resource("getServiceAccountResponse").put("email", "bq-" + project.project() + "@coppice.invalid");
    }
}
