package dev.coppice.api;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Project;
import dev.coppice.metadata.RequestFields;
import dev.coppice.metadata.User;
import dev.coppice.resource.ProjectService;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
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
                        ProjectsApi::describe)
                .put("totalItems", visible.size());
    }

    /** BigQuery leaves this to another of Google's services. It takes a project as the list gives one. */
    @PostMapping("/bigquery/v2/projects")
    ObjectNode insert(User user, @RequestBody JsonNode body) {
        RequestFields.check("Project", body);
        ProjectId id = new ProjectId(Wire.required(body.path("projectReference"), "projectId"));
        return describe(projects.create(user, id, Wire.text(body, "friendlyName")));
    }

    private static ObjectNode describe(Project project) {
        String id = project.id().project();
        return Wire.resource("project")
                .put("id", id)
                .put("friendlyName", project.name())
                .set("projectReference", Wire.object().put("projectId", id));
    }

    @RequestMapping({"/bigquery/**", "/upload/**", "/coppice/**"})
    void unknown(HttpServletRequest request) {
        throw new CoppiceException(
                Reason.NOT_IMPLEMENTED,
                "Not implemented: " + request.getMethod() + " " + request.getRequestURI()
                        + " is not a method that Coppice supports");
    }
}
