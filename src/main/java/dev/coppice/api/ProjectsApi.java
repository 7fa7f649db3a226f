package dev.coppice.api;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.metadata.Project;
import dev.coppice.metadata.User;
import dev.coppice.resource.ProjectService;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.node.ObjectNode;

@RestController
final class ProjectsApi {
    private final ProjectService projects;

    ProjectsApi(ProjectService projects) {
        this.projects = projects;
    }

    @GetMapping("/bigquery/v2/projects")
    ObjectNode list(User user, ListPage page) {
        List<Project> visible = projects.list(user);
        return page.of(
                        "projectList",
                        "projects",
                        visible.stream(),
                        project -> project.id().project(),
                        project -> {
                            ObjectNode item = Wire.resource("project")
                                    .put("id", project.id().project())
                                    .put("friendlyName", project.name());
                            return item.set(
                                    "projectReference",
                                    Wire.object().put("projectId", project.id().project()));
                        })
                .put("totalItems", visible.size());
    }

    @RequestMapping({"/bigquery/**", "/upload/**"})
    void unknown(HttpServletRequest request) {
        throw new CoppiceException(
                Reason.NOT_IMPLEMENTED,
                "Not implemented: " + request.getMethod() + " " + request.getRequestURI()
                        + " is not a method that Coppice supports");
    }
}
