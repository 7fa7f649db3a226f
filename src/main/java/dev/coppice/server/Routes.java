package dev.coppice.server;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.webmvc.autoconfigure.WebMvcRegistrations;
import org.springframework.stereotype.Component;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/**
 * Spring finds a route with no variable by its path, and any other by trying all that there are. This has it find the
 * API's busiest ones, whose only variable is the project, by their paths too.
 */
@Component
final class Routes implements WebMvcRegistrations {
    private static final String PROJECTS = "/bigquery/v2/projects/";
    private static final String ANY_PROJECT = PROJECTS + "{project}";

    @Override
    public RequestMappingHandlerMapping getRequestMappingHandlerMapping() {
        return new RequestMappingHandlerMapping() {
            @Override
            protected Set<String> getDirectPaths(RequestMappingInfo route) {
                return route.getPatternValues().stream()
                        .filter(path -> path.startsWith(ANY_PROJECT)
                                || route.getDirectPaths().contains(path))
                        .collect(Collectors.toSet());
            }

            @Override
            protected @Nullable HandlerMethod lookupHandlerMethod(String path, HttpServletRequest request)
                    throws Exception {
                int rest = path.startsWith(PROJECTS) ? path.indexOf('/', PROJECTS.length()) : -1;
                return super.lookupHandlerMethod(rest < 0 ? path : ANY_PROJECT + path.substring(rest), request);
            }
        };
    }
}
