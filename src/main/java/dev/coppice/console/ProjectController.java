package dev.coppice.console;

import com.google.common.base.Ascii;
import dev.coppice.common.Names;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Project;
import dev.coppice.resource.DatasetService;
import dev.coppice.resource.ProjectService;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.stream.IntStream;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Creating, picking, showing and shutting down projects. */
@Controller
class ProjectController {
    private static final int SHORTEST_ID = 6;
    private static final int LONGEST_STEM = 40;

    private final ProjectService projects;
    private final DatasetService datasets;

    ProjectController(ProjectService projects, DatasetService datasets) {
        this.projects = projects;
        this.datasets = datasets;
    }

    @GetMapping(Links.PROJECT)
    String show(Visitor visitor, ProjectId id, Model model) {
        model.addAttribute("project", projects.get(visitor.user(), id));
        model.addAttribute("datasets", datasets.list(visitor.user(), id));
        return "pages/project";
    }

    @PostMapping(Links.PROJECT + "/pick")
    Notice pick(Visitor visitor, ProjectId id, HttpServletResponse response) {
        Project project = projects.get(visitor.user(), id);
        ResponseCookie cookie = ResponseCookie.from(
                        Visitors.PROJECT_COOKIE, project.id().project())
                .path("/")
                .maxAge(Duration.ofDays(365))
                .httpOnly(true)
                .sameSite("Lax")
                .build();
        response.addHeader(HttpHeaders.SET_COOKIE, cookie.toString());
        return Notice.reloading("/");
    }

    @GetMapping("/new-project")
    String creation() {
        return "dialogs/create-project";
    }

    @PostMapping("/projects")
    Notice create(Visitor visitor, @RequestParam String name, @RequestParam String id, HttpServletResponse response) {
        ProjectId chosen = id.isBlank() ? freeId(name, visitor) : new ProjectId(id.strip());
        return pick(visitor, projects.create(visitor.user(), chosen, name).id(), response);
    }

    /** An id that is as like the name as ids can be. */
    private static ProjectId freeId(String name, Visitor visitor) {
        String words = Ascii.truncate(Names.fold(name), LONGEST_STEM, "")
                .replaceAll("[^a-z0-9]+", "-")
                .replaceAll("^[^a-z]+|-$", "");
        String stem = words.length() >= SHORTEST_ID ? words : (words + "-project").replaceFirst("^-", "");
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> new ProjectId(number == 1 ? stem : stem + "-" + number))
                .filter(id -> !visitor.access().snapshot().exists(id))
                .findFirst()
                .orElseThrow();
    }

    @GetMapping("/admin/settings")
    String settings(Visitor visitor, Model model) {
        model.addAttribute("project", projects.get(visitor.user(), visitor.project()));
        return "pages/settings";
    }

    @GetMapping(Links.PROJECT + "/shut-down")
    String confirmShutDown(Visitor visitor, ProjectId id, Model model) {
        model.addAttribute("project", projects.get(visitor.user(), id));
        model.addAttribute("datasetCount", datasets.list(visitor.user(), id).size());
        return "dialogs/shut-down";
    }

    @PostMapping(Links.PROJECT + "/shut-down")
    Notice shutDown(Visitor visitor, ProjectId id, @RequestParam String confirmation) {
        Fields.confirm(confirmation, id.project());
        projects.shutDown(visitor.user(), id);
        return Notice.reloading("/").closing(Links.of(id));
    }
}
