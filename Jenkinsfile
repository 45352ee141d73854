// https://github.com/jenkins-infra/pipeline-library
buildPlugin(
    forkCount: '1C',
    useContainerAgent: false, // The tests need Python, Node.js, PostgreSQL and Chromium.
    configurations: [
        [platform: 'linux', jdk: 21],
    ])
