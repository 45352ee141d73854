package io.jenkins.plugins.dbt.agent;

import io.jenkins.plugins.dbt.core.BadInputException;
import java.io.Serializable;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.io.FilenameUtils;
import org.eclipse.jgit.transport.URIish;

/** The address of a Git repository. Its {@link #toString} may be shown to anyone. */
public record GitUrl(URIish uri) implements Serializable {
    /** Looser than the syntax of a URL, as people leave the slashes and at signs of a password unescaped. */
    private static final Pattern PASSWORD = Pattern.compile("://[^/:\\[]*:(?!\\d+/).*@");

    /** Some hosts take a token in place of the user's name. */
    private static final Pattern HTTP_USER = Pattern.compile("(?i)(https?://)[^/\\s]*@");

    private static final Map<String, Integer> USUAL_PORTS = Map.of("ssh", 22, "http", 80, "https", 443);

    /** @throws BadInputException with a message that does not repeat the text */
    public static GitUrl parse(String text) {
        if (PASSWORD.matcher(text).find()) {
            throw new BadInputException(Messages.GitUrl_Password());
        }
        try {
            return new GitUrl(new URIish(text.strip()));
        } catch (URISyntaxException e) {
            throw new BadInputException(Messages.GitUrl_Invalid());
        }
    }

    /** Whether it names a folder of the machine that fetches from it. */
    boolean isLocal() {
        return !uri.isRemote() || "file".equalsIgnoreCase(uri.getScheme());
    }

    boolean isHttp() {
        return uri.isRemote() && ("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()));
    }

    /** The address of a submodule. As in Git, only a local repository may have local submodules. */
    GitUrl resolve(String submodule) {
        if (submodule.startsWith("./") || submodule.startsWith("../")) {
            String path = FilenameUtils.normalize(uri.getRawPath() + "/" + submodule, true);
            return parse(path == null ? "" : uri.setPath(path).toString());
        }
        GitUrl other = parse(submodule);
        if (other.isLocal() && !isLocal()) {
            throw new BadInputException(Messages.GitUrl_LocalSubmodule(other));
        }
        return other;
    }

    /** Whether both lead to one server by one protocol, so that the credentials for one may go to the other. */
    boolean hasServerOf(GitUrl other) {
        return server().equals(other.server());
    }

    private String server() {
        String scheme = Objects.requireNonNullElse(uri.getScheme(), "ssh").toLowerCase(Locale.ROOT);
        int port = uri.getPort() > 0 ? uri.getPort() : USUAL_PORTS.getOrDefault(scheme, 0);
        return (scheme + "://" + uri.getHost() + ":" + port).toLowerCase(Locale.ROOT);
    }

    static String withoutUsers(String text) {
        return HTTP_USER.matcher(text).replaceAll("$1");
    }

    @Override
    public String toString() {
        return withoutUsers(uri.toString());
    }
}
