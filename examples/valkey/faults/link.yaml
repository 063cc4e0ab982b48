broken-link: { start: '"$VALKEY" unlink', stop: '"$VALKEY" link' }
