package io.jenkins.plugins.dbt.core.invocation;

import static java.nio.charset.StandardCharsets.UTF_8;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Json;
import io.jenkins.plugins.dbt.core.Texts;
import io.jenkins.plugins.dbt.core.command.Argument;
import io.jenkins.plugins.dbt.core.command.DbtCommand;
import io.jenkins.plugins.dbt.core.command.Flags;
import io.jenkins.plugins.dbt.core.command.Subcommand;
import io.jenkins.plugins.dbt.core.command.YamlNodes;
import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.core.host.HostTask;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes the dbt project that runs a {@link SqlTask}, and gives the command for it. The project holds nothing of the
 * connection's own but the name of its profile, so it needs no packages, runs no hooks, and is parsed in no time. dbt
 * still starts in the connection's folder, where a relative path in the profile means what it does for other jobs.
 *
 * <p>The task is a model that is compiled. A macro under {@code run-operation} would run on dbt's main thread, where
 * SIGINT cancels no query, and {@code dbt run} would create the target's schema.
 *
 * @param context says which project, profile and target are meant
 */
record SqlProject(
        SqlTask task,
        DbtCommand context,
        String directory,
        @CheckForNull String profilesDir,
        String scratchDir,
        int lane,
        Map<String, String> env)
        implements HostTask<DbtCommand> {

    private static final List<String> MACROS = List.of("steps.sql", "tables.sql", "history.sql");
    private static final String PROJECT = """
            name: jenkins_sql
            profile: PROFILE
            query-comment: null
            """;

    @Override
    public DbtCommand run() throws IOException {
        Path project = Path.of(scratchDir, Prepare.LANE_PREFIX + lane, "sql");
        Path macros = Files.createDirectories(project.resolve("macros"));
        for (String name : MACROS) {
            try (InputStream in = SqlProject.class.getResourceAsStream("sql/" + name)) {
                Files.writeString(macros.resolve(name), new String(in.readAllBytes(), UTF_8));
            }
        }
        Files.writeString(Files.createDirectories(project.resolve("models")).resolve("script.sql"), task.model());
        Files.writeString(
                project.resolve("dbt_project.yml"),
                PROJECT.replace("PROFILE", Json.MAPPER.writeValueAsString(profile())));
        return context.as(Subcommand.COMPILE, Flags.CONTEXT)
                .with(List.of(
                        Argument.of(Flags.PROJECT_DIR, Folders.relative(Path.of(directory), project)),
                        Argument.of(Flags.TARGET_PATH, "target"),
                        Argument.of("--introspect"),
                        Argument.of("--no-defer"),
                        Argument.of("--no-quiet"),
                        Argument.of("--log-level", "info"),
                        Argument.of("--no-populate-cache"),
                        Argument.of("--no-write-json"),
                        Argument.of("--no-send-anonymous-usage-stats")));
    }

    /** As dbt_project.yml has it, which may be Jinja. */
    private String profile() throws IOException {
        Optional<String> chosen = context.setting(Flags.PROFILE, env);
        if (chosen.isPresent()) {
            return chosen.get();
        }
        Path own = Path.of(directory)
                .resolve(context.setting(Flags.PROJECT_DIR, env).orElse(""));
        String settings = Folders.text(own.resolve("dbt_project.yml"));
        String named = settings == null
                ? ""
                : YamlNodes.text(YamlNodes.entries(YamlNodes.parse(settings, "dbt_project.yml"))
                        .get("profile"));
        return named.isBlank() ? onlyProfile() : named;
    }

    private String onlyProfile() throws IOException {
        Path file = profilesFolder().resolve("profiles.yml");
        String text = Folders.text(file);
        if (text == null) {
            throw new BadInputException(Texts.text("invocation.sql.noProfiles", file));
        }
        List<String> names = YamlNodes.entries(YamlNodes.parse(text, Texts.text("host.profilesFile"))).keySet().stream()
                .filter(name -> !name.equals("config"))
                .toList();
        if (names.size() != 1) {
            throw new BadInputException(
                    Texts.text("invocation.sql.whichProfile", names.size(), String.join(", ", names)));
        }
        return names.get(0);
    }

    /** Where dbt will look. */
    private Path profilesFolder() {
        Path start = Path.of(directory);
        Path usual = Files.exists(start.resolve("profiles.yml"))
                ? start
                : Path.of(env.getOrDefault("HOME", System.getProperty("user.home")), ".dbt");
        return context.value(Flags.PROFILES_DIR)
                .or(() -> Optional.ofNullable(profilesDir))
                .or(() -> context.setting(Flags.PROFILES_DIR, env))
                .map(start::resolve)
                .orElse(usual);
    }
}
