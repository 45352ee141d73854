package io.jenkins.plugins.dbt.agent;

import com.cloudbees.plugins.credentials.CredentialsProvider;
import com.cloudbees.plugins.credentials.common.StandardUsernameCredentials;
import com.cloudbees.plugins.credentials.common.StandardUsernamePasswordCredentials;
import edu.umd.cs.findbugs.annotations.CheckForNull;
import hudson.ProxyConfiguration;
import hudson.model.TaskListener;
import hudson.plugins.git.GitException;
import hudson.util.Secret;
import java.io.IOException;
import java.io.Serializable;
import java.net.Proxy;
import java.net.URL;
import java.time.Duration;
import jenkins.model.Jenkins;
import org.apache.http.HttpHost;
import org.apache.http.auth.AuthScope;
import org.apache.http.auth.UsernamePasswordCredentials;
import org.apache.http.client.config.RequestConfig;
import org.apache.http.impl.client.BasicCredentialsProvider;
import org.apache.http.impl.client.CloseableHttpClient;
import org.apache.http.impl.client.HttpClients;
import org.eclipse.jgit.api.TransportCommand;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.api.errors.JGitInternalException;
import org.eclipse.jgit.transport.TransportHttp;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.http.HttpConnection;
import org.jenkinsci.plugins.gitclient.jgit.PreemptiveAuthHttpClientConnection;
import org.jenkinsci.plugins.gitclient.jgit.PreemptiveAuthHttpClientConnectionFactory;
import org.jenkinsci.plugins.gitclient.jgit.SmartCredentialsProvider;

/**
 * The way to a repository through Jenkins' proxy. git-client's own JGit commands use no proxy, not even Java's.
 *
 * @param credentials those for the repository, not for the proxy
 */
record GitProxy(
        ProxyConfiguration proxy, GitUrl url, @CheckForNull StandardUsernameCredentials credentials)
        implements Serializable {
    /** The longest silence, as in git-client. */
    private static final int TIMEOUT_MILLIS = (int) Duration.ofMinutes(10).toMillis();

    /** Call it on the controller. Null if the repository is reached directly. */
    @CheckForNull
    static GitProxy to(GitUrl url, @CheckForNull StandardUsernameCredentials credentials) {
        ProxyConfiguration proxy = Jenkins.get().getProxy();
        if (proxy == null
                || proxy.getName() == null
                || !url.isHttp()
                || proxy.getNoProxyHostPatterns().stream()
                        .anyMatch(host -> host.matcher(url.uri().getHost()).matches())) {
            return null;
        }
        return new GitProxy(proxy, url, credentials == null ? null : CredentialsProvider.snapshot(credentials));
    }

    <T> T call(TransportCommand<?, T> command) throws GitException {
        SmartCredentialsProvider logins = new SmartCredentialsProvider(TaskListener.NULL);
        if (credentials != null) {
            logins.addCredentials(url.uri().toString(), credentials);
        }
        try (CloseableHttpClient client = client()) {
            command.setCredentialsProvider(logins);
            command.setTransportConfigCallback(transport -> {
                if (transport instanceof TransportHttp http) {
                    http.setHttpConnectionFactory(new Connections(logins, client));
                }
            });
            return command.call();
        } catch (GitAPIException | JGitInternalException | IOException e) {
            throw new GitException(e);
        }
    }

    private CloseableHttpClient client() {
        HttpHost host = new HttpHost(proxy.getName(), proxy.getPort());
        BasicCredentialsProvider login = new BasicCredentialsProvider();
        if (proxy.getUserName() != null) {
            login.setCredentials(
                    new AuthScope(host),
                    new UsernamePasswordCredentials(proxy.getUserName(), Secret.toString(proxy.getSecretPassword())));
        }
        // As in git-client. JGit would answer only the last of a server's challenges, which may not be Basic.
        if (credentials instanceof StandardUsernamePasswordCredentials account) {
            URIish server = url.uri();
            login.setCredentials(
                    new AuthScope(new HttpHost(server.getHost(), server.getPort(), server.getScheme())),
                    new UsernamePasswordCredentials(account.getUsername(), Secret.toString(account.getPassword())));
        }
        return HttpClients.custom()
                .setProxy(host)
                .setDefaultCredentialsProvider(login)
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setConnectTimeout(TIMEOUT_MILLIS)
                        .setSocketTimeout(TIMEOUT_MILLIS)
                        .build())
                // JGit follows redirects itself, and leaves refusals unread, each of which holds a connection.
                .disableRedirectHandling()
                .setMaxConnPerRoute(Integer.MAX_VALUE)
                .setMaxConnTotal(Integer.MAX_VALUE)
                .build();
    }

    @Override
    public String toString() {
        return proxy.getName() + ":" + proxy.getPort();
    }

    private static final class Connections extends PreemptiveAuthHttpClientConnectionFactory {
        private final SmartCredentialsProvider logins;
        private final CloseableHttpClient client;

        Connections(SmartCredentialsProvider logins, CloseableHttpClient client) {
            super(logins);
            this.logins = logins;
            this.client = client;
        }

        @Override
        protected HttpConnection innerCreate(URL address, Proxy ofJava) {
            return new PreemptiveAuthHttpClientConnection(logins, address.toString(), null, client);
        }
    }
}
