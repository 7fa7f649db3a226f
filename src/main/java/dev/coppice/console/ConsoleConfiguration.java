package dev.coppice.console;

import dev.coppice.catalog.store.Database;
import dev.coppice.workspace.EditorTabs;
import dev.coppice.workspace.SavedQueries;
import dev.coppice.workspace.Stars;
import java.time.Clock;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

@Configuration(proxyBeanMethods = false)
class ConsoleConfiguration implements WebMvcConfigurer {
    private final Shell shell;

    ConsoleConfiguration(Shell shell) {
        this.shell = shell;
    }

    @Bean
    static EditorTabs editorTabs(Database database, Clock clock) {
        return new EditorTabs(database, clock);
    }

    @Bean
    static SavedQueries savedQueries(Database database, Clock clock) {
        return new SavedQueries(database, clock);
    }

    @Bean
    static Stars stars(Database database) {
        return new Stars(database);
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(shell);
    }
}
