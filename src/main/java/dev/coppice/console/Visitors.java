package dev.coppice.console;

import com.google.common.base.Strings;
import dev.coppice.common.id.ProjectId;
import dev.coppice.metadata.Project;
import dev.coppice.metadata.User;
import dev.coppice.resource.PolicyService;
import dev.coppice.resource.ProjectService;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Component;
import org.springframework.web.util.WebUtils;

/** Tells who made a request, and which project they have picked. */
@Component
public class Visitors {
    /** What a new window starts in. An open one names its own project in a header. */
    static final String PROJECT_COOKIE = "coppice-project";

    private final PolicyService policies;
    private final ProjectService projects;

    Visitors(PolicyService policies, ProjectService projects) {
        this.policies = policies;
        this.projects = projects;
    }

    public Visitor of(HttpServletRequest request) {
        Authentication signedIn =
                Objects.requireNonNull(SecurityContextHolder.getContext().getAuthentication());
        User user = (User) Objects.requireNonNull(signedIn.getPrincipal());
        return new Visitor(policies.accessOf(user), chosenProject(user, request));
    }

    /** The projects that the user can run jobs in, or at least see. */
    List<Project> projectsOf(User user) {
        return projects.list(user).stream()
                .filter(project -> !project.id().equals(ProjectId.PUBLIC))
                .toList();
    }

    private @Nullable ProjectId chosenProject(User user, HttpServletRequest request) {
        String ofWindow = request.getHeader("Coppice-Project");
        if (!Strings.isNullOrEmpty(ofWindow)) {
            return new ProjectId(ofWindow);
        }
        List<ProjectId> ids = projectsOf(user).stream().map(Project::id).toList();
        ProjectId remembered = new ProjectId(cookie(request, PROJECT_COOKIE));
        return ids.contains(remembered) ? remembered : ids.stream().findFirst().orElse(null);
    }

    static String cookie(HttpServletRequest request, String name) {
        Cookie cookie = WebUtils.getCookie(request, name);
        return cookie == null ? "" : cookie.getValue();
    }
}
