pause: { start: '"$CLUSTER" pause', stop: '"$CLUSTER" resume' }
kill: { start: '"$CLUSTER" kill', stop: '"$CLUSTER" restart' }
cut-off: { start: '"$CLUSTER" cut-off', stop: '"$CLUSTER" reconnect' }
