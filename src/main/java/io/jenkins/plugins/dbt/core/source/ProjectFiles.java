package io.jenkins.plugins.dbt.core.source;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.artifact.Fingerprint;
import io.jenkins.plugins.dbt.core.command.YamlNodes;
import io.jenkins.plugins.dbt.core.host.Folders;
import io.jenkins.plugins.dbt.core.host.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** The few settings that must be read from a dbt project before dbt runs. Used on the host. */
public final class ProjectFiles {
    private static final List<String> PACKAGE_LISTS = List.of("packages.yml", "dependencies.yml");
    private static final Pattern VARIABLE =
            Pattern.compile("\\{\\{\\s*env_var\\(\\s*['\"](\\w+)['\"]\\s*(?:,\\s*['\"]([^'\"]*)['\"]\\s*)?\\)\\s*}}");

    private final Path root;
    private final Map<String, String> env;

    public ProjectFiles(Path root, Map<String, String> env) {
        this.root = root;
        this.env = env;
    }

    /** A folder that dbt_project.yml may name. Of Jinja, only {@code env_var} is understood. */
    public String folder(String setting, String usual) throws IOException {
        String written = YamlNodes.text(read("dbt_project.yml").get(setting));
        String folder = VARIABLE.matcher(written).replaceAll(call -> Matcher.quoteReplacement(value(call)));
        return folder.isBlank() || folder.contains("{") ? usual : folder;
    }

    /** The folders of sources that dbt_project.yml may name, as far as they are plainly inside the project. */
    List<String> folders(String setting, String usual) throws IOException {
        Stream<String> names = read("dbt_project.yml").get(setting) instanceof SequenceNode list
                ? list.getValue().stream().map(YamlNodes::text)
                : Stream.of(usual);
        return names.filter(ProjectSources.NEAR.asMatchPredicate())
                .map(name -> Path.of(name).normalize().toString())
                .toList();
    }

    /** The names of the flags that dbt_project.yml sets. */
    public Set<String> flags() throws IOException {
        return YamlNodes.entries(read("dbt_project.yml").get("flags")).keySet();
    }

    public boolean declaresPackages() throws IOException {
        for (String name : PACKAGE_LISTS) {
            if (read(name).get("packages") instanceof SequenceNode list
                    && !list.getValue().isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Changes with whatever decides which packages are installed. A token that is renewed does not. */
    public String packagesFingerprint() throws IOException {
        // Local packages are linked by absolute path, which a moved workspace breaks.
        Fingerprint fingerprint = new Fingerprint().add(root.toString());
        for (String name : PACKAGE_LISTS) {
            String text = Objects.requireNonNullElse(Folders.text(root.resolve(name)), "");
            fingerprint.add(text);
            VARIABLE.matcher(text)
                    .results()
                    .filter(call -> !call.group(1).startsWith(Workspace.SECRET_PREFIX))
                    .forEach(call -> fingerprint.add(value(call)));
        }
        return fingerprint.add(Folders.text(root.resolve("package-lock.yml"))).hex();
    }

    private String value(MatchResult call) {
        return env.getOrDefault(call.group(1), Objects.requireNonNullElse(call.group(2), ""));
    }

    private Map<String, Node> read(String name) throws IOException {
        String text = Folders.text(root.resolve(name));
        try {
            return YamlNodes.entries(text == null ? null : YamlNodes.parse(text, name));
        } catch (BadInputException e) {
            // dbt reads the file next, and explains the mistake better.
            return Map.of();
        }
    }
}
