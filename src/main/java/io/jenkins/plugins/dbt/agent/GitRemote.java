package io.jenkins.plugins.dbt.agent;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.AbortException;
import hudson.plugins.git.GitException;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.InvalidRemoteException;
import org.eclipse.jgit.errors.NoRemoteRepositoryException;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.RefSpec;
import org.eclipse.jgit.transport.TagOpt;
import org.jenkinsci.plugins.gitclient.GitClient;

/**
 * Talks to a repository from the agent, and puts its failures into words that say what to do.
 *
 * @param git a stand-in on the controller, which Remoting turns back into the client itself on the agent
 */
record GitRemote(
        GitClient git,
        GitUrl url,
        @CheckForNull String credentialsId,
        @CheckForNull GitProxy proxy) implements Serializable {
    // JGit has one exception for all of these.
    private static final String NO_SUCH_REF = "Remote does not have";
    private static final String UNKNOWN_HOST_KEY = "Server key did not validate";
    private static final String READING_KEY = "loadKeyPairIdentities";
    private static final Pattern PROXY_LOGIN = Pattern.compile(": 407\\b");
    private static final Pattern REFUSED =
            Pattern.compile("not authorized|not permitted|[Aa]uthentication|Cannot log in");

    /** @return false if the repository lacks a ref that is named without a wildcard */
    boolean fetch(Repository local, String... refSpecs) throws AbortException, InterruptedException {
        List<RefSpec> specs = Stream.of(refSpecs).map(RefSpec::new).toList();
        try {
            if (proxy == null) {
                git.fetch_().from(url.uri(), specs).tags(false).prune(true).execute();
            } else {
                proxy.call(Git.wrap(local)
                        .fetch()
                        .setRemote(url.uri().toString())
                        .setRefSpecs(specs)
                        .setTagOpt(TagOpt.NO_TAGS)
                        .setRemoveDeletedRefs(true));
            }
            return true;
        } catch (GitException e) {
            if (String.valueOf(e.getMessage()).contains(NO_SUCH_REF)) {
                return false;
            }
            throw explain(e);
        }
    }

    List<String> branches(Repository local) throws AbortException, InterruptedException {
        try {
            String address = url.uri().toString();
            Stream<String> refs = proxy == null
                    ? git.getHeadRev(address).keySet().stream()
                    : proxy.call(Git.wrap(local).lsRemote().setRemote(address).setHeads(true)).stream()
                            .map(Ref::getName);
            return refs.map(Repository::shortenRefName).sorted().toList();
        } catch (GitException e) {
            throw explain(e);
        }
    }

    private AbortException explain(GitException failure) {
        List<Throwable> causes = Stream.<Throwable>iterate(failure, cause -> cause != null, Throwable::getCause)
                .toList();
        String said = causes.toString();
        Throwable root = causes.get(causes.size() - 1);
        String message;
        if (causes.stream()
                .anyMatch(cause ->
                        cause instanceof NoRemoteRepositoryException || cause instanceof InvalidRemoteException)) {
            message = Messages.GitRemote_NoRepository(url);
        } else if (proxy != null && PROXY_LOGIN.matcher(said).find()) {
            message = Messages.GitRemote_ProxyLogin(url);
        } else if (said.contains(UNKNOWN_HOST_KEY)) {
            message = Messages.GitRemote_UnknownHostKey(url);
        } else if (Stream.of(root.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals(READING_KEY))) {
            return new AbortException(Messages.GitRemote_UnreadableKey(credentialsId));
        } else if (!REFUSED.matcher(said.replace(url.uri().getPath(), "")).find()) {
            message = Messages.GitRemote_Unreachable(url);
        } else if (credentialsId == null) {
            message = Messages.GitRemote_NeedsCredentials(url);
        } else {
            message = Messages.GitRemote_Refused(url, credentialsId);
        }
        if (proxy != null) {
            message = Messages.GitRemote_ThroughProxy(message, proxy, url.uri().getHost());
        }
        String detail = Objects.requireNonNullElseGet(root.getMessage(), root::toString);
        return new AbortException(message + " (" + GitUrl.withoutUsers(detail) + ")");
    }
}
